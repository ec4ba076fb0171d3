#include "tools/load/dump_range.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>

namespace pathprof {

bool DumpRange::has(uint64_t dump, uint64_t last_dump) const {
  const auto from_start = static_cast<int64_t>(dump);
  const int64_t from_end = from_start - static_cast<int64_t>(last_dump) - 1;
  return (first > 0 ? from_start : from_end) >= first && (last > 0 ? from_start : from_end) <= last;
}

std::string DumpRange::describe() const {
  return first == last ? absl::StrCat("dump ", first) : absl::StrCat("dumps ", first, "..", last);
}

std::optional<DumpRange> parseDumpRange(std::string_view text) {
  const size_t dots = text.find("..");
  const bool is_range = dots != std::string_view::npos;
  const auto parse = [&](std::string_view end, int64_t& number) {
    return (is_range && end.empty()) ||
           (absl::SimpleAtoi(std::string(end), &number) && number != 0);
  };
  DumpRange range;
  if (!parse(text.substr(0, dots), range.first) ||
      !parse(is_range ? text.substr(dots + 2) : text, range.last)) {
    return std::nullopt;
  }
  if ((range.first > 0) == (range.last > 0) && range.first > range.last) return std::nullopt;
  return range;
}

}  // namespace pathprof
