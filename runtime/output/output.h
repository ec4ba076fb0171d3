// Appends runs to the profile.
#pragma once

#include "runtime/encode/ending.h"
#include "runtime/encode/piece.h"

namespace pathprof::rt {

// Writes what is new. Safe in a signal handler. Returns false on failure, and the next
// run then has those counts too.
bool writeRun(Ending ending);

// The same, as the process ends. If it ends again in the same way, only new counts make a run.
bool writeLastRun(Ending ending);

// Writes what is new in some threads, and waits for no other writer. Returns whether it did. The
// caller must be on the runtime's own stack.
bool writePiece(const Piece& piece);

// Forgets what has been recorded so far.
void discardRun();

// Opens the profile and keeps it open, for a program that is about to lose the right to.
void holdProfileOpen();

// Its descriptor, or -1.
long heldProfile();

// After the profile has got another name.
void reopenHeldProfile();

// Stops or resumes all writing.
void suspendWriting(bool suspended);

// In a child of fork.
void forgetParentsOutput();

}  // namespace pathprof::rt
