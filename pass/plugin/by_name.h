// Lets `opt` run steps of the pass alone, for tests and for study:
//
//     opt -load-pass-plugin=libpathprof.so -passes=pathprof-count-graphs,pathprof-print -S in.ll
//
// The steps of one command share a unit, which is set up as for -O2, and list-functions always runs
// first. Two more names exist only here:
//
//     pathprof-reserve<N>   gives the unit N counters, for markers that are already in the input
//     pathprof-print        prints the unit's description so far
#pragma once

#include <llvm/Passes/PassBuilder.h>

namespace pathprof {

void registerStepsByName(llvm::PassBuilder& builder);

}  // namespace pathprof
