// Marks where substantial functions begin and end, so that they keep a count and a frame when they
// are inlined.
//
// Markers cannot be placed before the pre-inliner, because they would change the graphs whose
// hashes must match clang's. Pseudo-probes leave those unchanged, so they go through it instead.
// But the optimiser deletes a block that holds only a probe. So afterwards the probes become
// markers, and the lost ones are put back from the inlined code's locations. With f inlined:
//
//     placed                 after the pre-inliner      repaired
//     if (x) {               if (x) goto loop;          if (x) {
//       probe(f, entry)                                   enter(f)
//       loop: ...            loop: ...                    loop: ...
//       probe(f, return)     probe(f, return)             leave(f)
//     }                                                 }
//
// Every entry of a copy passes one kEnter marker, or else its function's count is marked as
// partial.
#pragma once

#include <llvm/IR/Function.h>

#include "pass/ir/unit.h"

namespace pathprof {

void addProbes(Unit& unit);

// Turns the probes of pre-inlined functions into markers, and removes the function's own.
void turnProbesIntoMarkers(Unit& unit, llvm::Function& function);

// Marks the function's entry, and if it is to keep a frame, its returns.
void markEntry(Unit& unit, llvm::Function& function);

}  // namespace pathprof
