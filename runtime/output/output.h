// Appends runs to the profile.
#pragma once

#include "runtime/encode/run_encoder.h"
#include "runtime/system/settings.h"

namespace pathprof::rt {

// Writes what is new. Safe in a signal handler. Returns false on failure.
bool writeRun(Ending ending);

// Forgets what has been recorded so far.
void discardRun();

// Opens the profile and keeps it open, for a program that is about to lose the right to.
void holdProfileOpen();

// Stops or resumes all writing.
void suspendWriting(bool suspended);

// In a child of fork.
void forgetParentsOutput();

// Opens a file that may not exist, and makes its folders. Returns as the system call does.
long createFile(Path& path, int flags);

const char* errorText(long error);

}  // namespace pathprof::rt
