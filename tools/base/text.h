// Turns users' bytes (names, paths, source) and counts into text.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace pathprof {

// UTF-8 stays as it is, and each byte that is no part of it is read as Latin-1.
std::string toUtf8(std::string_view bytes);

// The same, made safe for one line of a terminal or a text format: each control character becomes
// U+FFFD.
std::string printable(std::string_view bytes);

// The kernel cuts a thread's name at 15 bytes. This leaves out a character that it cut in two.
std::string_view withoutCutCharacter(std::string_view thread_name);

// The start of UTF-8 text.
std::string_view firstCharacters(std::string_view text, size_t count);

// The same, with "…" if there was more.
std::string cutTo(std::string_view text, size_t characters);

// One decimal, and never "0.0%" for something or "100.0%" for less than all.
std::string formatPercent(double share);

// Three significant digits: "412 ms", "1.20 s".
std::string formatDuration(double ns);

// "1,234,567"
std::string withCommas(uint64_t number);

// "1 path", "1,200 paths", "2 processes"
std::string counted(uint64_t number, std::string_view noun);

}  // namespace pathprof
