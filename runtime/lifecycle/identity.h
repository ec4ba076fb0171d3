// What a run's header says of the process that wrote it.
#pragma once

namespace pathprof::rt {

// Gives the process a new id and start time: as it starts, and in a child of fork.
void beginImage();

// Notes its program, arguments and host.
void describeProcess();

}  // namespace pathprof::rt
