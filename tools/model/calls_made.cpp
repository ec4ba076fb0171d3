// A call has several witnesses (Call in proto/module.proto), and each narrows its range. The last
// is its callee: if `g` was entered 10 times, and its other callers are known to have made 7 of
// those calls, this one made at most 3, and just 3 if `g` has no callers but those.
#include "tools/model/calls_made.h"

#include <algorithm>

#include "tools/sum/recording.h"

namespace pathprof {
namespace {

std::span<const KeyedCount> entriesOf(const RecordedModule& module, uint32_t table) {
  return std::ranges::equal_range(module.keyed, table, {}, &KeyedCount::table);
}

std::vector<PathCount> waysTo(const RecordedModule& module, const proto::Graph& graph,
                              const proto::Call& call) {
  std::vector<PathCount> ways;
  for (uint64_t i = 0; call.has_first_counter() && i < call.numbers(); ++i) {
    const uint64_t count = module.counters[call.first_counter() + i];
    if (count > 0) ways.push_back({call.first_number() + i, count});
  }
  if (!call.has_first_key()) return ways;
  const std::span<const KeyedCount> entries = entriesOf(module, graph.calls_table());
  for (auto entry = std::ranges::lower_bound(entries, call.first_key(), {}, &KeyedCount::key);
       entry != entries.end() && entry->key - call.first_key() < call.numbers(); ++entry) {
    ways.push_back({call.first_number() + (entry->key - call.first_key()), entry->count});
  }
  return ways;
}

Range timesCounted(const RecordedModule& module, uint32_t module_index, const SlotCalls& slots,
                   const proto::Call& call, const std::vector<PathCount>& ways) {
  Range times{0, 0};
  const auto add = [&](Range more) {
    addTo(times.least, more.least), addTo(times.most, more.most);
  };
  if (call.numbers() > 0) {
    for (const PathCount& way : ways) add({way.count, way.count});
  } else if (call.has_targets()) {
    for (const KeyedCount& target : entriesOf(module, call.targets())) {
      add({target.count, target.count});
    }
  } else {
    for (int i = 0; i < call.slots_size(); ++i) {
      add(slots.at(module_index, call.bodies(i), call.slots(i)));
    }
    if (!call.slots_are_all()) times.most = UINT64_MAX;
  }
  return times;
}

std::vector<CallMade> callsOfGraph(const RecordedModule& module, uint32_t module_index,
                                   const SlotCalls& slots, const proto::Graph& graph,
                                   const GraphCounts& counts) {
  const bool is_exact = counts.certainty == Certainty::kExact;
  std::vector<uint64_t> finished = counts.blocks;
  if (!is_exact) std::ranges::fill(finished, 0);
  if (counts.certainty == Certainty::kLowerBound) finished = blocksOfFinishedPaths(graph, counts);
  std::vector<CallMade> made;
  for (int block = 0; block < graph.blocks_size(); ++block) {
    for (const proto::Call& call : graph.blocks(block).calls()) {
      std::vector<PathCount> ways = waysTo(module, graph, call);
      Range times = timesCounted(module, module_index, slots, call, ways);
      if (call.numbers() == 0 && is_exact && (finished[block] > 0 || times.least == 0)) {
        times = {finished[block], finished[block]};
      } else if (call.numbers() == 0 && times.least < finished[block]) {
        times = {finished[block], UINT64_MAX};  // The optimiser removed some copy of the call.
      }
      made.push_back({times, std::move(ways)});
    }
  }
  return made;
}

void narrowByCallees(const proto::Description& description, const std::vector<CopyCounts>& copies,
                     std::vector<std::vector<CallMade>>& made) {
  std::vector<uint64_t> known(copies.size());
  std::vector<std::vector<Range*>> open(copies.size());
  for (size_t function = 0; function < made.size(); ++function) {
    auto next = made[function].begin();
    for (const proto::Block& block : description.functions(function).graph().blocks()) {
      for (const proto::Call& call : block.calls()) {
        Range& times = next++->times;
        if (!call.has_callee()) continue;
        addTo(known[call.callee()], times.least);
        if (times.least < times.most) open[call.callee()].push_back(&times);
      }
    }
  }
  for (size_t callee = 0; callee < copies.size(); ++callee) {
    if (known[callee] > copies[callee].entries) continue;
    for (Range* times : open[callee]) {
      times->most = std::min(times->most, times->least + (copies[callee].entries - known[callee]));
      if (open[callee].size() == 1 && description.functions(callee).all_calls_are_listed()) {
        times->least = times->most;
      }
    }
  }
}

}  // namespace

SlotCalls::SlotCalls(const Recording& recording) {
  for (const RecordedModule& module : recording.modules) {
    seen_.emplace_back(module.description->bodies_size());
  }
  const auto body_of = [&](const RecordedContext& frame) -> const proto::Body& {
    return recording.modules[frame.module].description->bodies(frame.body);
  };
  const auto is_library = [&](const RecordedContext& frame) {
    return body_of(frame).slots(frame.slot).kind() == proto::Slot::EXTERNAL;
  };
  const auto seen_at = [&](const RecordedContext& frame, uint32_t slot) -> Seen& {
    seen_[frame.module][frame.body].resize(body_of(frame).slots_size());
    return seen_[frame.module][frame.body][slot];
  };
  for (const RecordedThread& thread : recording.threads) {
    for (const RecordedContext& context : thread.contexts) {
      const RecordedContext& parent = thread.contexts[context.parent];
      overflowed_ |= context.kind == proto::Context::OVERFLOW;
      if (context.kind != proto::Context::FRAME || context.calls == 0) continue;
      if (is_library(context)) addTo(seen_at(context, context.slot).calls, context.calls);
      if (context.slot != 0 || parent.kind != proto::Context::FRAME || is_library(parent)) continue;
      // A signal handler has the site of the last call too, and then the site has two callees.
      Seen& seen = seen_at(parent, context.site);
      seen.is_mixed |= seen.callee_module != kNone &&
                       (seen.callee_module != context.module || seen.callee_body != context.body);
      seen.callee_module = context.module;
      seen.callee_body = context.body;
      addTo(seen.calls, context.calls);
    }
  }
}

Range SlotCalls::at(uint32_t module, uint32_t body, uint32_t slot) const {
  const Seen seen = seen_[module][body].empty() ? Seen() : seen_[module][body][slot];
  if (seen.is_mixed) return {};
  return {seen.calls, overflowed_ ? UINT64_MAX : seen.calls};
}

std::vector<std::vector<CallMade>> callsMade(const Recording& recording, uint32_t module,
                                             const SlotCalls& slots,
                                             const std::vector<CopyCounts>& copies) {
  const RecordedModule& recorded = recording.modules[module];
  std::vector<std::vector<CallMade>> made;
  made.reserve(copies.size());
  for (size_t i = 0; i < copies.size(); ++i) {
    made.push_back(callsOfGraph(recorded, module, slots, recorded.description->functions(i).graph(),
                                copies[i].graph));
  }
  narrowByCallees(*recorded.description, copies, made);
  return made;
}

}  // namespace pathprof
