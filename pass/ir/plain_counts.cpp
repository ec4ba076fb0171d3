#include "pass/ir/plain_counts.h"

#include <llvm/IR/InstIterator.h>

#include "pass/ir/inlining.h"
#include "pass/ir/markers.h"

namespace pathprof {

using namespace llvm;

void addToCalls(Unit& unit, Instruction* before, uint32_t function, uint64_t tally,
                int64_t amount) {
  IRBuilder<> builder(before);
  addMarker(builder, Marker::kCount, unit.function(function).calls_counter() + tally, amount);
}

void countPlainly(Unit& unit, CallInst& marker) {
  if (markerOf(marker) == Marker::kEnter) {
    addToCalls(unit, &marker, constantArgument(marker, 0), constantArgument(marker, 1), 1);
  }
  marker.eraseFromParent();
}

std::vector<CallInst*> frameMarkers(Function& function) {
  std::vector<CallInst*> markers;
  for (Instruction& instruction : instructions(function)) {
    const std::optional<Marker> marker = markerOf(instruction);
    if (marker == Marker::kEnter || marker == Marker::kLeave) {
      markers.push_back(cast<CallInst>(&instruction));
    }
  }
  return markers;
}

void countFramesPlainly(Unit& unit, Function& function) {
  for (CallInst* marker : frameMarkers(function)) countPlainly(unit, *marker);
}

}  // namespace pathprof
