#include "pass/lower/probe_prices.h"

#include <map>
#include <set>
#include <tuple>

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

#include "pass/ir/markers.h"
#include "pass/optimize/possible_values.h"
#include "pass/pgo/sites.h"
#include "pass/target/processor.h"

namespace pathprof {

using namespace llvm;

namespace {

constexpr size_t kMostChoices = 16;

uint32_t priceOfOwnFrame(const ProbePrices& prices, const FramePlan& plan, bool counts) {
  const bool calls = any_of(plan.events, [](const FramePlan::Event& event) {
    return event.action == FramePlan::Action::kCall;
  });
  const uint32_t registers = calls ? (counts ? 3 : 2) : 0;
  return prices.find_node + prices.add_to_memory + prices.check_stamp + (counts ? 1 : 0) +
         registers * prices.save_register + (plan.restores_cursor ? prices.set_cursor : 0) +
         (plan.busy[0] != 0 ? prices.mark_busy : 0);
}

uint32_t priceOfCall(const ProbePrices& prices, proto::Slot::Kind kind,
                     const FramePlan::Event& event) {
  if (kind == proto::Slot::CALL) return prices.set_cursor;
  const bool is_inline = event.form == FramePlan::CallForm::kInline;
  if (kind == proto::Slot::INDIRECT)
    return prices.set_cursor + (is_inline ? prices.find_latest_target : prices.find_target);
  return prices.set_cursor + (event.form == FramePlan::CallForm::kShort
                                  ? prices.test_library_in_stub
                                  : prices.test_library_inline);
}

bool addsInBulk(const CallInst& marker) {
  using namespace PatternMatch;
  Value* amount = marker.getArgOperand(1);
  Value* narrow = nullptr;
  const bool is_condition =
      match(amount, m_ZExt(m_Value(narrow))) && narrow->getType()->isIntegerTy(1);
  return markerOf(marker) == Marker::kCount && !is_condition && !match(amount, m_One());
}

std::optional<proto::Increment> incrementAt(const ProbePrices& prices, const CallInst& marker) {
  proto::Increment increment;
  const Marker kind = *markerOf(marker);
  if (kind == Marker::kPath || kind == Marker::kTarget) {
    increment.set_table(tableOf(marker).first_entry);
    increment.set_instructions(prices.find_key + prices.add_to_memory);
    return increment;
  }
  const std::vector<uint64_t> choices = possibleValuesOf(marker.getArgOperand(0), kMostChoices);
  std::optional<CounterRange> range = counterRangeOf(marker);
  if (!choices.empty() && choices.back() <= UINT32_MAX) {
    range = CounterRange{uint32_t(choices[0]), uint32_t(choices.back() - choices[0] + 1)};
  }
  if (!range || addsInBulk(marker)) return std::nullopt;
  increment.set_first_counter(range->first);
  increment.set_counters(kind == Marker::kSize ? kSizeClasses : range->count);
  increment.set_instructions(prices.add_to_memory + (kind == Marker::kSize ? prices.classify_size
                                                     : range->count > 1    ? prices.choose_counter
                                                                           : 0));
  return increment;
}

// Returns whether there are any.
bool addIncrements(Unit& unit, const ProbePrices& prices, proto::Body& body,
                   const Function& function, const FramePlan& plan) {
  std::map<std::tuple<uint32_t, bool, uint32_t, uint32_t>, proto::Increment> distinct;
  bool counts = false;
  for (const Instruction& instruction : instructions(function)) {
    const std::optional<Marker> marker = markerOf(instruction);
    if (!marker || marker == Marker::kEnter || marker == Marker::kLeave) continue;
    counts = true;
    const std::optional<proto::Increment> each = incrementAt(prices, cast<CallInst>(instruction));
    // The choices can include counters that never come up, and so ones that do not exist.
    if (!each ||
        uint64_t{each->first_counter()} + each->counters() > unit.description().counters()) {
      continue;
    }
    distinct[{plan.frameAround(locationOf(instruction)), each->has_table(),
              each->first_counter() + each->table(), each->counters()}] = *each;
  }
  for (const auto& [key, each] : distinct) {
    auto& listed = *body.mutable_slots(std::get<0>(key))->mutable_increments();
    proto::Increment* last = listed.empty() ? nullptr : &*listed.rbegin();
    if (last != nullptr && !each.has_table() && last->instructions() == each.instructions() &&
        last->first_counter() + last->counters() >= each.first_counter()) {
      last->set_counters(std::max(last->counters(),
                                  each.first_counter() + each.counters() - last->first_counter()));
    } else {
      *listed.Add() = each;
    }
  }
  return counts;
}

void priceFunction(Unit& unit, const Function& function, const FramePlan& plan) {
  proto::Body& body = *unit.description().mutable_bodies(plan.body);
  const ProbePrices& prices = Processor::of(unit.module()).prices();
  const bool counts = addIncrements(unit, prices, body, function, plan);
  body.mutable_slots(0)->set_probe_instructions(priceOfOwnFrame(prices, plan, counts));
  for (uint32_t frame = 1; frame < plan.busy.size(); frame++) {
    const bool marks_busy = plan.busy[frame] != plan.busy[plan.shapes[frame].parent];
    body.mutable_slots(frame)->set_probe_instructions(
        2 * prices.check_stamp + prices.add_to_memory + (marks_busy ? prices.mark_busy : 0));
  }
  for (const FramePlan::Event& event : plan.events) {
    if (event.action != FramePlan::Action::kCall) continue;
    proto::Slot& slot = *body.mutable_slots(event.slot);
    slot.set_probe_instructions(priceOfCall(prices, slot.kind(), event));
  }
}

}  // namespace

void priceProbes(Unit& unit, const FramePlans& plans) {
  for (const auto& [function, plan] : plans) priceFunction(unit, *function, plan);
  listBulkCounters(unit, plans);
}

void listBulkCounters(Unit& unit, const FramePlans& plans) {
  std::set<uint32_t> bulk;
  for (const auto& [function, plan] : plans) {
    for (const Instruction& instruction : instructions(*function)) {
      const auto* marker = markerOf(instruction) ? cast<CallInst>(&instruction) : nullptr;
      if (marker != nullptr && addsInBulk(*marker) && isa<ConstantInt>(marker->getArgOperand(0))) {
        bulk.insert(constantArgument(*marker, 0));
      }
    }
  }
  unit.description().mutable_bulk_counters()->Add(bulk.begin(), bulk.end());
}

}  // namespace pathprof
