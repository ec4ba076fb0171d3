// Words for how a run ended.
#pragma once

#include <string>

namespace pathprof {

// "exit 0", "signal 11 (SIGSEGV)", "still running" and so on.
std::string describeEnding(int kind, int code);

}  // namespace pathprof
