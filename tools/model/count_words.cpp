#include "tools/model/count_words.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include "tools/base/text.h"

namespace pathprof {
namespace {

double placeOfFirstDigit(double value) {
  return std::pow(10, std::floor(std::log10(std::max(value, 1.0))));
}

std::string markOf(Count count) {
  if (count.exact()) return "";
  if (count.certainty == Certainty::kLowerBound) return ">=";
  return absl::StrCat(count.certainty == Certainty::kEstimateOfPart ? ">=" : "",
                      count.rough() ? "~~" : "~");
}

uint64_t shownValue(Count count) {
  return count.estimated() && count.error > 0 ? roundToError(count.value, count.error)
                                              : count.value;
}

}  // namespace

uint64_t roundToError(double value, double error) {
  const double unit = placeOfFirstDigit(std::min(value, error / 2));
  return wholeNumber(std::round(value / unit) * unit);
}

std::string formatCount(Count count) {
  if (count.estimated() && count.value == 0) return kNotSeen;
  return markOf(count) + withCommas(shownValue(count));
}

std::string counted(Count count, std::string_view noun) {
  return markOf(count) + counted(shownValue(count), noun);
}

std::string formatError(Count count) {
  if (count.error < 1 || count.value == 0) return "";
  const double unit = placeOfFirstDigit(count.error / 2);
  return "±" + withCommas(wholeNumber(std::ceil(count.error / unit) * unit));
}

std::string countedWithError(Count count, std::string_view noun) {
  const std::string error = formatError(count);
  if (error.empty()) return counted(count, noun);
  return formatCount(count) + " " + error + " " + std::string(noun) + "s";
}

// At worst the part is too high just when the rest is too low. The unseen burst can be all of
// either.
double errorOfShare(Count part, Count whole) {
  const double share = std::min(1.0, fraction(part.value, whole.value));
  const double of_rest = std::max(0.0F, whole.error.deviation - part.error.deviation);
  const double deviation = (1 - share) * part.error.deviation + share * of_rest;
  const double unseen = std::max((1 - share) * part.error.unseen, share * whole.error.unseen);
  return fraction(2 * std::hypot(deviation, unseen), whole.value);
}

std::string formatShare(Count part, Count whole) {
  constexpr double kRoughError = 0.2;
  constexpr double kErrorOfLastDigit = 0.02;
  const double share = std::min(1.0, fraction(part.value, whole.value));
  if (!whole.estimated()) return (whole.exact() ? "" : "~") + formatPercent(share);
  if (part.value == 0) return kNotSeen;
  const double error = errorOfShare(part, whole);
  if (error < kErrorOfLastDigit) return "~" + formatPercent(share);
  const char* mark = error > kRoughError ? "~~" : "~";
  if (share < 0.005) return absl::StrCat(mark, "<1%");
  return absl::StrCat(mark, roundToError(100 * share, 100 * error), "%");
}

}  // namespace pathprof
