// Hangs the pass in the pipelines of link-time optimisation. There it takes up the marked bodies
// that compilations have left (link/two_bodies.h), and runs the stages from kBeforeVectorizer on.
#pragma once

#include <llvm/Passes/PassBuilder.h>

namespace pathprof {

void registerLinkStages(llvm::PassBuilder& builder);

}  // namespace pathprof
