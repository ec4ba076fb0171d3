// Makes a child of fork a process of its own, which writes only what it counts itself.
#pragma once

#include <stdint.h>

namespace pathprof::rt {

void registerForkHandlers();

// Around _Fork and the system calls, which run no handlers.
void beforeBareFork(uintptr_t clone_flags);
void afterBareFork(bool may_be_child);

// A child that code without the plugin made in such a way starts from zero when it first gets here.
// What it has counted by then cannot be told from its parent's.
void noticeUnseenFork();

// A child of clone does not return from the call but runs `function`. So this stands in for
// beforeBareFork, and returns the function to pass in its place.
uintptr_t beforeClone(uintptr_t function, uintptr_t clone_flags);

}  // namespace pathprof::rt
