// Reads the live files of release 1.0, whose layout is 1.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "runtime/encode/ending.h"
#include "runtime/encode/heap_pages.h"
#include "runtime/encode/run.h"
#include "tools/load/live_copy.h"

namespace pathprof {

// The runs that the process would have written, in format 1.0, or nothing if the copy holds no
// process. `now_ns` is 0 unless it is running.
std::optional<std::string> encodeLayout1(LiveCopy& copy, rt::Ending ending, uint64_t now_ns,
                                         rt::Run<rt::HeapPages>& run);

}  // namespace pathprof
