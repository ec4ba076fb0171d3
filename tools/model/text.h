// Turns the bytes of users' names, paths and source into text.
#pragma once

#include <string>
#include <string_view>

namespace pathprof {

// UTF-8 stays as it is, and anything else is read as Latin-1.
std::string toUtf8(std::string_view bytes);

// The same, made safe for one line of a terminal or a text format: each control character becomes
// U+FFFD.
std::string printable(std::string_view bytes);

}  // namespace pathprof
