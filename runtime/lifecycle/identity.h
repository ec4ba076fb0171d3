// What a run's header says of the process that wrote it.
#pragma once

#include <stdint.h>

namespace pathprof::rt {

// Gives the process a new id and start time: as it starts, and in a child of fork.
// `likely_pid` serves where the kernel may not be asked.
void beginImage(uint32_t likely_pid);

// Notes its program, arguments and host.
void describeProcess();

}  // namespace pathprof::rt
