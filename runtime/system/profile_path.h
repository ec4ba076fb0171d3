// The profile's name, from PATHPROF_FILE or __llvm_profile_set_filename.
#pragma once

#include <stdint.h>

#include "runtime/base/text.h"

namespace pathprof::rt {

using Path = Text<4096>;

// After readSettings.
void readProfileName();

// Names the profile as __llvm_profile_set_filename does. Null stands for the default.
void setProfileName(const char* name);

bool profileNameHasPid();
bool profileNameHasTime();

const char* hostName();

// The profile's absolute path at a time, or with 0 now. A relative one starts where the process
// began.
void profilePath(uint32_t pid, Path& path, uint64_t unix_ns = 0);

// The same with "live" for each %t{...}, for what belongs to no one period.
void timelessProfilePath(uint32_t pid, Path& path);

}  // namespace pathprof::rt
