// Makes the files that the runtime writes.
#pragma once

#include "runtime/system/settings.h"

namespace pathprof::rt {

// Opens a file that may not exist, and makes its folders. Returns as the system call does.
long createFile(Path& path, int flags);

// The words for what a failed system call returned.
const char* errorText(long error);

}  // namespace pathprof::rt
