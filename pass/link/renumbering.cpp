#include "pass/link/renumbering.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

#include "pass/ir/call_tags.h"
#include "pass/ir/markers.h"

namespace pathprof {

using namespace llvm;

namespace {

// The later steps look for a variable plus one constant.
Value* shifted(IRBuilderBase& builder, Value* counter, int64_t distance) {
  using namespace PatternMatch;
  Value* variable = nullptr;
  const APInt* added = nullptr;
  if (!match(counter, m_Add(m_Value(variable), m_APInt(added))))
    return plus(builder, counter, distance);
  return plus(builder, variable, added->getSExtValue() + distance);
}

void renumberCounter(CallInst& marker, const Renumbering& numbers) {
  const std::optional<CounterRange> range = counterRangeOf(marker);
  const uint32_t before = range ? range->first : constantArgument(marker, 0);
  const std::optional<uint32_t> after = numbers.counter(before);
  if (!after) return void(marker.eraseFromParent());
  if (*after == before) return;
  IRBuilder<> builder(&marker);
  Value* counter = marker.getArgOperand(0);
  marker.setArgOperand(0, shifted(builder, counter, int64_t{*after} - before));
  if (range) setCounterRange(marker, {*after, range->count});
  if (auto* sum = dyn_cast<BinaryOperator>(counter); sum != nullptr && sum->use_empty())
    sum->eraseFromParent();
}

void renumberMarker(CallInst& marker, Marker kind, const Renumbering& numbers) {
  IRBuilder<> builder(&marker);
  switch (kind) {
    case Marker::kCount:
    case Marker::kSize:
      return renumberCounter(marker, numbers);
    case Marker::kPath:
    case Marker::kTarget: {
      abi::KeyedTable table = tableOf(marker);
      table.first_entry = numbers.table(table.first_entry);
      return marker.setArgOperand(0, tableOperand(builder, table));
    }
    case Marker::kEnter:
    case Marker::kLeave: {
      const bool runs_graph = constantArgument(marker, 1) == proto::Slot::ENTRY;
      return marker.setArgOperand(
          0, builder.getInt64(numbers.function(constantArgument(marker, 0), runs_graph)));
    }
  }
}

}  // namespace

void renumber(Function& function, const Renumbering& numbers) {
  if (const std::optional<uint32_t> index = indexMarkOf(function)) {
    setIndexMark(function, numbers.function(*index, /*runs_graph=*/true));
  }
  std::vector<CallBase*> calls;
  for (Instruction& instruction : instructions(function)) {
    if (auto* call = dyn_cast<CallBase>(&instruction)) calls.push_back(call);
  }
  for (CallBase* call : calls) {
    if (const std::optional<Marker> kind = markerOf(*call)) {
      renumberMarker(cast<CallInst>(*call), *kind, numbers);
    } else if (const std::optional<uint32_t> tag = tagOf(*call)) {
      setTag(*call, numbers.tag(*tag));
    }
  }
}

}  // namespace pathprof
