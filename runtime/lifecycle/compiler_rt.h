// The parts of compiler-rt's interface that pathprof.h has no counterpart of.
#pragma once

namespace pathprof::rt {

void setFileName(const char* name);

// The caller frees it.
char* copyOfFileName(bool only_folder);

void refuseCall(const char* function, bool& has_said);

}  // namespace pathprof::rt
