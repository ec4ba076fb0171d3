// For the formats in which a function lies in one file.
#pragma once

#include "tools/model/profile.h"

namespace pathprof {

// The line of `at` if that is in the function's file, and otherwise the line of its definition.
inline uint32_t lineWithin(const Function& function, SourceLine at) {
  return at.known() && at.file == function.definition.file ? at.line : function.definition.line;
}

}  // namespace pathprof
