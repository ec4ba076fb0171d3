// Makes the files that the runtime writes.
#pragma once

#include "runtime/system/profile_path.h"

namespace pathprof::rt {

// Opens a file that may not exist, and makes its folders. Returns as the system call does.
long createFile(Path& path, int flags);

// Whether the path leads to a pipe or a socket, whose reader can hold up a write.
bool isStream(Path& path);

// Changes when the process moves to another root folder. 0 if the kernel may not be asked.
uint64_t identifyRoot();

// The words for what a failed system call returned.
const char* errorText(long error);

}  // namespace pathprof::rt
