// Does with some bytes all that the commands can do with a profile.
#pragma once

#include <string_view>

namespace pathprof {

// Reads `input` as it is, and again as repairProfile leaves it, and gives what can be read to every
// view, export, comparison and merge. It aborts if one of them breaks a promise, and returns
// whether there was a profile to show.
bool exerciseTools(std::string_view input);

}  // namespace pathprof
