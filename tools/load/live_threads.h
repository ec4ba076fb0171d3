// Gives the threads of a running process their time since their last events, in a copy of its live
// file. A thread that hangs or waits has no events, so most of its time can be of this kind.
//
// This follows `settle` in runtime/record/charging.cpp, but lacks two things that it has. The
// thread's cursor is not in the file, so the frame is found among those that say they are busy (see
// runtime/base/busy_frame.h). And another process's CPU clocks can be read only through /proc.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "tools/load/live_copy.h"

namespace pathprof {

// A thread's CPU time since it began, if that can be known.
using CpuClock = std::function<std::optional<uint64_t>(uint32_t tid)>;

// The clock knows nothing unless `pid` has the live file mapped. If the writer is in a container or
// on another host, that number is some other process's.
CpuClock cpuClockOf(uint32_t pid, const std::string& live_path);

void settleLiveThreads(LiveCopy& copy, const rt::Process& process, uint64_t now_ns,
                       const CpuClock& cpu_clock);

}  // namespace pathprof
