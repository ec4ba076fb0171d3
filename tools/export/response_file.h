// Compiler flags as one line of text.
#pragma once

#include <span>
#include <string>

namespace pathprof {

// Quoted so that a shell, CMake's separate_arguments and clang's @file all read the same words.
std::string quoteFlags(std::span<const std::string> flags);

}  // namespace pathprof
