#include "tools/model/probe_costs.h"

#include <algorithm>
#include <numeric>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include "tools/model/figures.h"

namespace pathprof {
namespace {

using proto::Context;
using proto::Slot;

// The yardstick is a tight loop, in which nothing misses a cache or a prediction. Probes are strewn
// through a program, and an instruction of theirs costs this many of the yardstick's. The
// increments are cheaper than the timers, as nothing waits for them. See docs/overhead.md for the
// fit.
constexpr double kTimerOverYardstick = 2.6;
constexpr double kIncrementOverYardstick = 1.5;

// A frame's time runs from the check at its entry to the one at its exit, and a processor makes
// each check well ahead of the code around it. So this many of a frame's instructions fall to its
// caller.
constexpr double kOutsideOwnFrame = 12;
constexpr double kOutsideInlinedFrame = 8;

// The runtime's own instructions: those of a library's frame, and the slow path around one reading
// of the clock, in the yardstick's terms.
constexpr double kInsideLibraryFrame = 1;
constexpr double kOutsideLibraryFrame = 3;
constexpr double kAroundReading = 200;

// A frame that an earlier run entered has no call in this one.
double callsOf(const RecordedContext& context) { return std::max<double>(context.calls, 1); }

template <typename Visit>
void forEachIncrement(const proto::Description& description, Visit visit) {
  for (int body = 0; body < description.bodies_size(); ++body) {
    for (int slot = 0; slot < description.bodies(body).slots_size(); ++slot) {
      for (const auto& each : description.bodies(body).slots(slot).increments()) {
        visit(body, slot, each);
      }
    }
  }
}

}  // namespace

ProbeCosts::ProbeCosts(const Recording& recording, uint32_t clock_cost_ns)
    : recording_(recording), clock_cost_ns_(clock_cost_ns), uses_(recording.modules.size()) {
  for (size_t module = 0; module < uses_.size(); ++module) {
    for (const proto::Body& body : recording.modules[module].description->bodies()) {
      uses_[module].emplace_back(body.slots_size());
    }
  }
  for (const RecordedThread& thread : recording.threads) {
    for (const RecordedContext& context : thread.contexts) {
      if (context.kind != Context::FRAME) continue;
      uses_[context.module][context.body][context.slot].calls += callsOf(context);
    }
  }
  for (size_t module = 0; module < uses_.size(); ++module) {
    shareOutIncrements(recording.modules[module], uses_[module]);
  }
}

// Inlined copies of one piece of code add to the same counters. So each count is shared among the
// frames that can add to it, by their calls.
void ProbeCosts::shareOutIncrements(const RecordedModule& module, ModuleUse& use) {
  const auto& bulk = module.description->bulk_counters();
  const absl::flat_hash_set<uint32_t> is_bulk(bulk.begin(), bulk.end());
  auto counted = module.incremented;
  std::erase_if(counted, [&](const auto& entry) { return is_bulk.contains(entry.first); });
  const auto span_of = [&](const proto::Increment& each) {
    const auto place = [&](uint64_t counter) {
      const auto is_before = [&](const auto& entry) { return entry.first < counter; };
      return std::ranges::partition_point(counted, is_before) - counted.begin();
    };
    return std::pair(place(each.first_counter()),
                     place(uint64_t{each.first_counter()} + each.counters()));
  };

  std::vector<double> sharers(counted.size() + 1);
  absl::flat_hash_map<uint32_t, double> table_sharers, table_counts;
  forEachIncrement(*module.description, [&](int body, int slot, const proto::Increment& each) {
    const double calls = use[body][slot].calls;
    const auto [begin, end] = span_of(each);
    sharers[begin] += calls;
    sharers[end] -= calls;
    if (each.has_table()) table_sharers[each.table()] += calls;
  });
  std::partial_sum(sharers.begin(), sharers.end(), sharers.begin());

  std::vector<double> shares_before(counted.size() + 1);
  for (size_t i = 0; i < counted.size(); ++i) {
    shares_before[i + 1] =
        shares_before[i] + (sharers[i] >= 1 ? counted[i].second / sharers[i] : 0);
  }
  for (const KeyedCount& entry : module.keyed) table_counts[entry.table] += entry.count;
  forEachIncrement(*module.description, [&](int body, int slot, const proto::Increment& each) {
    const auto [begin, end] = span_of(each);
    double share = shares_before[end] - shares_before[begin];
    if (each.has_table())
      share += fraction(table_counts[each.table()], table_sharers[each.table()]);
    use[body][slot].increment_instructions += share * each.instructions();
  });
}

const Slot& ProbeCosts::slotOf(const RecordedContext& frame, uint32_t slot) const {
  return recording_.modules[frame.module].description->bodies(frame.body).slots(slot);
}

std::vector<double> ProbeCosts::of(const RecordedThread& thread) const {
  std::vector<double> ns(thread.contexts.size());
  if (thread.isOfFirstFormat()) return ns;
  const double yardstick_ns = fraction(thread.yardstick_ns, thread.yardstick_instructions);
  const double instruction_ns = kTimerOverYardstick * yardstick_ns;
  const double reading_ns = clock_cost_ns_ + kAroundReading * yardstick_ns;
  for (size_t i = 1; i < ns.size(); ++i) {
    const RecordedContext& context = thread.contexts[i];
    const RecordedContext& parent = thread.contexts[context.parent];
    const Slot* slot = context.kind == Context::FRAME ? &slotOf(context, context.slot) : nullptr;
    double inside = kInsideLibraryFrame;
    double outside = kOutsideLibraryFrame;
    if (slot != nullptr && slot->kind() == Slot::EXTERNAL) {
      outside += slot->probe_instructions();
    } else if (slot != nullptr) {
      outside = std::min<double>(context.slot == 0 ? kOutsideOwnFrame : kOutsideInlinedFrame,
                                 slot->probe_instructions());
      inside = slot->probe_instructions() - outside;
      ns[i] += callsOf(context) * kIncrementOverYardstick * yardstick_ns *
               uses_[context.module][context.body][context.slot].increment_instructions;
    }
    if (context.site != 0 && parent.kind == Context::FRAME) {
      outside += slotOf(parent, context.site).probe_instructions();
    }
    // Half of each of a clocked call's two readings is inside it.
    const double readings_ns = context.clocked_calls * reading_ns;
    ns[i] += context.calls * inside * instruction_ns + readings_ns;
    ns[context.parent] += context.calls * outside * instruction_ns + readings_ns;
  }
  return ns;
}

}  // namespace pathprof
