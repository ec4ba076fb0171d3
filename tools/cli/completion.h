// Writes a command's completions from its flags, so that they cannot fall behind. The build runs
// it.
#pragma once

#include <string>

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace pathprof {

// A flag's values are offered if it is checked by CLI::IsMember, and files if it takes a FILE, a
// PATH or a LIST.
std::string bashCompletion(const CLI::App& app);
std::string zshCompletion(const CLI::App& app);

}  // namespace pathprof
