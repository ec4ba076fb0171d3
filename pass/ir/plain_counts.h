// A function's calls must be counted even where it gets no frame: in a mode without timers, or
// where a small function was inlined. There its kEnter marker becomes a plain count, an increment
// of its counter of calls, and its kLeave markers are dropped.
#pragma once

#include <cstdint>
#include <vector>

#include <llvm/IR/Instructions.h>

#include "pass/ir/unit.h"

namespace pathprof {

// The function's kEnter and kLeave markers, in the order of the code.
std::vector<llvm::CallInst*> frameMarkers(llvm::Function& function);

// Adds `amount` to the function's counter of calls. `tally` is a Slot.Tally, and picks the counter.
void addToCalls(Unit& unit, llvm::Instruction* before, uint32_t function, uint64_t tally,
                int64_t amount);

// Turns a kEnter marker into a plain count, or removes a kLeave marker.
void countPlainly(Unit& unit, llvm::CallInst& marker);

// For a function without timers: turns all its frame markers into plain counts.
void countFramesPlainly(Unit& unit, llvm::Function& function);

}  // namespace pathprof
