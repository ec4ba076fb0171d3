#include "tools/timeline/time_span.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_replace.h>
#include <absl/time/time.h>

namespace pathprof {

std::optional<Moment> parseMoment(std::string_view text) {
  std::string spelled = absl::StrReplaceAll(std::string(text), {{"µ", "u"}, {" ", ""}});
  if (!spelled.empty() && absl::ascii_isdigit(spelled.back())) spelled += 's';
  absl::Duration duration;
  if (!absl::ParseDuration(spelled, &duration)) return std::nullopt;
  const int64_t ns = absl::ToInt64Nanoseconds(absl::AbsDuration(duration));
  if (ns == INT64_MAX) return std::nullopt;
  return Moment{static_cast<uint64_t>(ns), spelled.starts_with('-')};
}

std::string describeSpan(TimeSpan span) {
  int decimals = 9;
  for (uint64_t ns = span.ns(); ns >= 1000 && decimals > 3; ns /= 10) --decimals;
  const auto seconds = [&](uint64_t ns) {
    std::string text = absl::StrFormat("%.*f", decimals, ns / 1e9);
    text.erase(text.find_last_not_of('0') + 1);
    if (text.ends_with('.')) text.pop_back();
    return text + " s";
  };
  return absl::StrCat(seconds(span.begin), " to ", seconds(span.end));
}

}  // namespace pathprof
