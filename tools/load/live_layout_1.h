// Reads the live files of release 1.0, whose layout is 1.
#pragma once

#include <cstdint>

#include "runtime/encode/ending.h"
#include "runtime/encode/heap_pages.h"
#include "runtime/encode/wire.h"
#include "tools/load/live_copy.h"

namespace pathprof {

// Writes the run that the process would have, in format 1.0. `now_ns` is 0 unless it is running.
// Returns false if the copy holds no process.
bool encodeLayout1(LiveCopy& copy, rt::Ending ending, uint64_t now_ns,
                   rt::Wire<rt::HeapPages>& wire);

}  // namespace pathprof
