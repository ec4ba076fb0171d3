// Marks where substantial functions begin and end, so that they keep a count and a frame when they
// are inlined.
//
// Through the pre-inliner the marks must be pseudo-probes, the only thing that leaves clang's
// hashes unchanged. But the optimiser deletes a block that holds only a probe. So afterwards probes
// become markers, and the lost ones are put back from the inlined code's locations.
#pragma once

#include <llvm/IR/Function.h>

#include "pass/ir/unit.h"

namespace pathprof {

void addProbes(Unit& unit);

// Turns the probes of pre-inlined functions into markers, and removes the function's own.
void turnProbesIntoMarkers(Unit& unit, llvm::Function& function);

// Marks the function's entry, and if it is to keep a frame, its returns.
void markEntry(Unit& unit, llvm::Function& function);

// Makes a small function keep a frame in the copies that are made of it from now on.
void markFrameLate(Unit& unit, llvm::Function& function);

bool keepsFrame(Unit& unit, uint32_t function);

}  // namespace pathprof
