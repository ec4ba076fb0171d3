// Every way in which a process ends, each of which writes its profile.
#pragma once

#include "runtime/encode/ending.h"

namespace pathprof::rt {

// Arranges for exit and quick_exit to write the profile.
void registerExitHandlers();

// Says that the runtime's destructor is sure to run, so that the profile can wait for it.
void expectDestructors();

void endProcess(Ending ending);

// When main returns.
void noteExitStatus(int status);

// Before the program calls exit.
void beforeExit(int status);

// Before a call that does not come back unless it fails, such as exec.
void beforeLeaving(Ending ending);

// After it has.
void afterStaying();

// In a child of fork.
void forgetParentsEnding();

}  // namespace pathprof::rt
