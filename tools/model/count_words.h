// Counts and their shares as text, each with the mark that says how far it can be trusted. An
// estimate has only the digits that its error leaves.
#pragma once

#include <string>
#include <string_view>

#include "tools/model/figures.h"

namespace pathprof {

inline constexpr const char* kNotSeen = "not seen";

// To the place of the first digit of half of `error`, and to one digit at least.
uint64_t roundToError(double value, double error);

// "1,234", ">=1,234", "~1,200", "~~1,000" if it is rough, or kNotSeen. The count must be known.
std::string formatCount(Count count);

// "~1,200 times".
std::string counted(Count count, std::string_view noun);

// "±300". Empty unless it is an estimate of something that was seen.
std::string formatError(Count count);

// "~1,200 ±300 times".
std::string countedWithError(Count count, std::string_view noun);

// "75.0%" or "~75%". `whole` includes `part`.
std::string formatShare(Count part, Count whole);

// The error of that share.
double errorOfShare(Count part, Count whole);

}  // namespace pathprof
