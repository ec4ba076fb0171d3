#include "tools/base/text.h"

#include <algorithm>
#include <bit>

#include <absl/strings/ascii.h>
#include <absl/strings/str_format.h>
#include <re2/re2.h>

namespace pathprof {
namespace {

bool isPlain(std::string_view bytes) { return std::ranges::all_of(bytes, absl::ascii_isprint); }

}  // namespace

std::string toUtf8(std::string_view bytes) {
  if (isPlain(bytes)) return std::string(bytes);
  static const RE2 utf8(R"(([\x{0}-\x{D7FF}\x{E000}-\x{10FFFF}]*))");
  std::string text;
  re2::StringPiece rest(bytes.data(), bytes.size());
  for (re2::StringPiece valid; RE2::Consume(&rest, utf8, &valid); rest.remove_prefix(1)) {
    text.append(valid.data(), valid.size());
    if (rest.empty()) break;
    const unsigned char byte = rest[0];
    text += static_cast<char>(0xC0 | byte >> 6);
    text += static_cast<char>(byte & 0xBF);
  }
  return text;
}

std::string_view withoutCutCharacter(std::string_view thread_name) {
  constexpr size_t kLongestName = 15;
  if (thread_name.size() != kLongestName) return thread_name;
  // A character's first byte begins with as many ones as it has bytes, and the others with one.
  for (int present = 1; present <= 3; ++present) {
    const int ones = std::countl_one(static_cast<unsigned char>(thread_name.end()[-present]));
    if (ones > present && ones <= 4) thread_name.remove_suffix(present);
    if (ones != 1) break;
  }
  return thread_name;
}

std::string printable(std::string_view bytes) {
  if (isPlain(bytes)) return std::string(bytes);
  // Controls, line separators, and the marks that reverse the direction of text.
  static const RE2 control(R"([\p{Cc}\x{2028}-\x{202E}\x{2066}-\x{2069}])");
  std::string text = toUtf8(bytes);
  RE2::GlobalReplace(&text, control, "\uFFFD");
  return text;
}

std::string_view firstCharacters(std::string_view text, size_t count) {
  size_t end = 0;
  while (end < text.size() && ((text[end] & 0xC0) == 0x80 || count-- > 0)) ++end;
  return text.substr(0, end);
}

std::string cutTo(std::string_view text, size_t characters) {
  const std::string_view start = firstCharacters(text, characters);
  return std::string(start).append(start.size() < text.size() ? "…" : "");
}

std::string formatPercent(double share) {
  if (share <= 0) return "0%";
  if (share >= 1) return "100%";
  if (share < 0.0005) return "<0.1%";
  return absl::StrFormat("%.1f%%", std::min(100 * share, 99.9));
}

std::string formatDuration(double ns) {
  if (ns < 999.5) return absl::StrFormat("%.0f ns", ns);
  double value = ns / 1000;
  const char* unit = "µs";
  for (const char* larger : {"ms", "s"}) {
    if (value < 999.5) break;
    value /= 1000;
    unit = larger;
  }
  const int decimals = (value < 9.995 ? 1 : 0) + (value < 99.95 ? 1 : 0);
  return absl::StrFormat("%.*f %s", decimals, value, unit);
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
