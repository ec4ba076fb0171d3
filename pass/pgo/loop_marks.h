// Keeps source locations from changing the graph that clang's PGO hashes.
//
// When clang tracks locations it marks each loop with them, and without locations many loops have
// no mark at all: those of C99, and `for (;;)`. The optimiser keeps an empty block between two
// marked loops that it would otherwise remove. So a release build matches only if it marks the same
// loops.
#pragma once

#include <llvm/IR/Module.h>

namespace pathprof {

// Removes the marks that are there only because -Rpass=pathprof asked for lines, as pathprof-cc
// does. It must come before any optimisation.
void removeOurLoopMarks(llvm::Module& module);

// Whether some loop would have no mark without locations.
bool hasLocationOnlyLoopMarks(const llvm::Module& module);

}  // namespace pathprof
