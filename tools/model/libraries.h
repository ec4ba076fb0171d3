// Which executable or shared object each function lies in.
#pragma once

#include "tools/model/profile.h"

namespace pathprof {

// Sets each Function::library that the recording can tell. The profile must have its tree.
void nameLibraries(Profile& profile);

}  // namespace pathprof
