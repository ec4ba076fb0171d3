// The arguments of the compiler that has loaded the plugin, for what clang does not pass on.
#pragma once

#include <string>
#include <vector>

namespace pathprof {

// Those of the driver, or of clang -cc1 where that is a process of its own. Response files are
// read.
std::vector<std::string> commandLine();

}  // namespace pathprof
