// A path can hold commas, so the text is split at its first.
#include "tools/load/weighted_input.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>

#include "tools/base/text.h"

namespace pathprof {

absl::StatusOr<Input> parseWeightedInput(const std::string& text) {
  const size_t comma = text.find(',');
  uint64_t weight = 0;
  if (comma == std::string::npos || comma + 1 == text.size() ||
      !absl::SimpleAtoi(text.substr(0, comma), &weight) || weight == 0) {
    return absl::InvalidArgumentError(absl::StrCat(
        "'", printable(text), "' is not WEIGHT,FILE with a whole number from 1 as the weight"));
  }
  return Input{.path = text.substr(comma + 1), .weight = weight};
}

}  // namespace pathprof
