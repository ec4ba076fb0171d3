#include "tools/base/text.h"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <re2/re2.h>

namespace pathprof {
namespace {

bool isPlain(std::string_view bytes) { return std::ranges::all_of(bytes, absl::ascii_isprint); }

}  // namespace

std::string toUtf8(std::string_view bytes) {
  static const RE2 utf8(R"([\x{0}-\x{D7FF}\x{E000}-\x{10FFFF}]*)");
  if (isPlain(bytes) || RE2::FullMatch(bytes, utf8)) return std::string(bytes);
  std::string text;
  for (const unsigned char byte : bytes) {
    if (byte >= 0x80) text += static_cast<char>(0xC0 | byte >> 6);
    text += static_cast<char>(byte >= 0x80 ? byte & 0xBF : byte);
  }
  return text;
}

std::string printable(std::string_view bytes) {
  if (isPlain(bytes)) return std::string(bytes);
  // Controls, line separators, and the marks that reverse the direction of text.
  static const RE2 control(R"([\p{Cc}\x{2028}-\x{202E}\x{2066}-\x{2069}])");
  std::string text = toUtf8(bytes);
  RE2::GlobalReplace(&text, control, "\uFFFD");
  return text;
}

std::string withCommas(uint64_t number) {
  std::string text = std::to_string(number);
  for (size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, ",");
  return text;
}

std::string counted(uint64_t number, std::string_view noun) {
  std::string text = withCommas(number).append(" ").append(noun);
  if (number != 1) text += noun.ends_with('s') ? "es" : "s";
  return text;
}

}  // namespace pathprof
