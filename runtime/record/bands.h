// Adds the calls that have ended to a Latency: to its histogram, its bands and its slowest calls.
#pragma once

#include <stdint.h>

#include "runtime/abi/journal.h"
#include "runtime/record/stopwatch.h"

namespace pathprof::rt {

// Adds a call to the histogram. Returns its band, or null when memory runs out.
Band* addLength(Thread& thread, Latency& latency, uint64_t ns);

// Adds the call that was taken apart, but for its paths, and notes where those are to go.
void addShares(Thread& thread, Stopwatch& watch, Band& band, const OpenCall& call, uint64_t ns);
void addPaths(Thread& thread, Stopwatch& watch);

}  // namespace pathprof::rt
