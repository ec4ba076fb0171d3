#include "tools/report/text/shorten.h"

#include <algorithm>
#include <vector>

#include "tools/base/text.h"

namespace pathprof {
namespace {

// Where each "::" is that lies in no bracket.
std::vector<size_t> scopeEnds(std::string_view name) {
  std::vector<size_t> ends;
  int depth = 0;
  for (size_t i = 0; i < name.size(); ++i) {
    const std::string_view rest = name.substr(i);
    if (depth == 0 && rest.starts_with("operator")) break;
    if (depth == 0 && rest.starts_with("::")) ends.push_back(i++);
    depth +=
        (rest[0] == '<' || rest[0] == '(' ? 1 : 0) - (rest[0] == '>' || rest[0] == ')' ? 1 : 0);
  }
  return ends;
}

}  // namespace

size_t widthOf(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

std::string cutMiddle(std::string_view text, size_t width, double share_of_end) {
  const size_t whole = widthOf(text);
  if (whole <= width || width == 0) return std::string(text);
  const auto end = static_cast<size_t>(share_of_end * (width - 1));
  return std::string(firstCharacters(text, width - 1 - end)) + "…" +
         std::string(text.substr(firstCharacters(text, whole - end).size()));
}

std::string dropScopes(std::string_view name, size_t width) {
  const std::vector<size_t> ends = scopeEnds(name);
  std::string result(name);
  const auto try_from = [&](std::string_view head, size_t end) {
    if (widthOf(result) > width) result = std::string(head) + "…" + std::string(name.substr(end));
  };
  for (size_t i = 1; i + 1 < ends.size(); ++i) try_from(name.substr(0, ends[0] + 2), ends[i]);
  if (ends.size() > 1) try_from("", ends[ends.size() - 2]);
  if (!ends.empty()) try_from("", ends.back());
  return result;
}

}  // namespace pathprof
