// Recognises the files that people mistake for a profile.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace pathprof {

// What a file that begins with `head` is, and what reads it, if it is of a kind that we know.
std::optional<std::string> describeForeignFile(std::string_view head);

}  // namespace pathprof
