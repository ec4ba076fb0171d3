// PATHPROF_LIVE: keeps the chunks in a file beside the profile, where they outlast SIGKILL and
// where the tools can read them. The file is locked for as long as the process maps it.
//
// Each function does nothing unless the setting is on.
#pragma once

#include <stddef.h>

#include "runtime/abi/state.h"

namespace pathprof::rt {

// Makes a new file, and moves every chunk into it. No other thread may be counting.
void openLiveFile();

bool hasLiveFile();

// Moves a chunk into the file, at the same address. Past `filled` bytes it holds zeros.
void addToLiveFile(Chunk& chunk, size_t filled);

// For a program that is about to lose the right to open the file.
void holdLiveFileOpen();

void removeLiveFile();

// Around a call such as exec, which ends the process unless it fails.
void pauseLiveFile(bool is_only_thread);
void resumeLiveFile();

// A child of fork would share the file's pages with its parent, which goes on counting. So the
// parent copies them first, and the child takes the copy for its own.
void copyChunksForChild();
void dropCopyInParent();

// Returns false if no copy was made. The child then goes on counting in its parent's memory.
bool adoptCopyInChild();

}  // namespace pathprof::rt
