// Makes one increment out of those that follow each other with no call or loop between them.
//
// Inlining leaves several on most ways through a function. Each is put off until the last, which
// picks a counter that stands for all that were passed:
//
//     A++;                          i = 0;
//     if (x) { B++; }               if (x) { i = 1; }
//     C += y;                       row[2 * i + y]++;      row: A, A+C, A+B, A+B+C
//
// An addition in a register costs much less than one in memory. Nothing is put off past a place
// where the program might end, wait or write its profile.
#pragma once

#include "pass/optimize/counter_sums.h"

namespace pathprof {

void joinCounts(CounterSums& sums, llvm::Function& function);

}  // namespace pathprof
