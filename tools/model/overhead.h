// Takes the probes' cost out of each function's self time, and puts it in nodes of its own.
//
// A function of three lines can spend more time in its probes than in itself, and would rise to the
// top of a report. So each node's own time is split in two, and its total stays as it was measured:
//
//     f   total 10 ms, self 10 ms      becomes      f             total 10 ms, self 7 ms
//                                                     [pathprof]  total  3 ms, self 3 ms
//
// The amount is settled for a function as a whole, since most of its nodes have too few samples to
// bear their own share. It is an estimate, and its uncertainty is added to the function's error.
#pragma once

#include <vector>

#include "tools/model/function_index.h"
#include "tools/model/profile.h"

namespace pathprof {

// Goes by each node's `probes_ns`.
void separateOverhead(std::vector<ThreadProfile>& threads, FunctionIndex& index);

// What that took out, and what it would.
uint64_t overheadTakenOut(const std::vector<ThreadProfile>& threads);
uint64_t overheadLeftIn(std::vector<ThreadProfile> threads);

}  // namespace pathprof
