// Quotes compiler flags with backslashes, the one way that all of their readers share.
#include "tools/export/response_file.h"

#include <string_view>

namespace pathprof {

std::string quoteFlags(std::span<const std::string> flags) {
  constexpr std::string_view kSpecial = " \t\"'\\`$&|;<>()[]{}*?!#~";
  std::string line;
  for (const std::string& flag : flags) {
    if (!line.empty()) line += ' ';
    for (char character : flag) {
      if (kSpecial.find(character) != std::string_view::npos) line += '\\';
      line += character;
    }
  }
  return line;
}

}  // namespace pathprof
