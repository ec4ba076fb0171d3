// The ids and the kinds of figure that the whole model shares. A figure carries how far it can be
// trusted, so that no view can show an estimate as a measurement.
#pragma once

#include <algorithm>
#include <cmath>
#include <compare>
#include <cstdint>
#include <limits>

#include "tools/base/saturating.h"

namespace pathprof {

using FileId = uint32_t;      // An index into Profile::files.
using FunctionId = uint32_t;  // An index into Profile::functions.
using NodeId = uint32_t;      // An index into CallTree::nodes.
inline constexpr uint32_t kNone = std::numeric_limits<uint32_t>::max();

// Subtracts, stopping at 0.
constexpr uint64_t excess(uint64_t a, uint64_t b) { return a > b ? a - b : 0; }

// Rounds an estimate down to a whole number in 0..limit.
constexpr uint64_t wholeNumber(double estimate, uint64_t limit = UINT64_MAX) {
  if (estimate >= static_cast<double>(limit)) return limit;
  return estimate > 0 ? static_cast<uint64_t>(estimate) : 0;
}

// part / whole, or 0 if there is no whole.
constexpr double fraction(double part, double whole) { return whole > 0 ? part / whole : 0; }

struct SourceLine {
  FileId file = kNone;
  uint32_t line = 0;

  bool known() const { return line != 0; }
  auto operator<=>(const SourceLine&) const = default;

  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, SourceLine at) {
    return Hash::combine(static_cast<Hash&&>(hash), at.file, at.line);
  }
};

enum class Certainty : uint8_t {
  kExact,
  kLowerBound,
  kApproximate,  // It is out by an amount that is not known.
  kUnknown,
  kEstimate,        // It rests on the bursts of mode LIGHT, and has an error. 0 means "not seen".
  kEstimateOfPart,  // Likewise, of what would otherwise be a lower bound.
};

constexpr bool isEstimate(Certainty certainty) {
  return certainty == Certainty::kEstimate || certainty == Certainty::kEstimateOfPart;
}

// Whether some of what happened could not have been counted.
constexpr bool leavesSomeOut(Certainty certainty) {
  return certainty == Certainty::kLowerBound || certainty == Certainty::kUnknown ||
         certainty == Certainty::kEstimateOfPart;
}

// What is known of a sum of two figures.
constexpr Certainty combine(Certainty a, Certainty b) {
  if (a == b) return a;
  if (isEstimate(a) || isEstimate(b)) {
    return leavesSomeOut(a) || leavesSomeOut(b) ? Certainty::kEstimateOfPart : Certainty::kEstimate;
  }
  if (a == Certainty::kApproximate || b == Certainty::kApproximate) return Certainty::kApproximate;
  return Certainty::kLowerBound;
}

// How far an estimate can be out. See estimates.h.
struct CountError {
  float deviation = 0;  // From the bursts that were seen.
  float unseen = 0;     // What one more burst could have added.

  // The estimate is within this of the true count at least 19 times in 20.
  operator double() const { return 2 * std::hypot(double{deviation}, double{unseen}); }  // NOLINT

  CountError times(double factor) const {
    return {static_cast<float>(factor * deviation), static_cast<float>(factor * unseen)};
  }

  // One burst can be in both counts, so their deviations may not cancel. But their sum, too, need
  // allow for only one more.
  CountError& operator+=(const CountError& other) {
    deviation += other.deviation;
    unseen = std::max(unseen, other.unseen);
    return *this;
  }

  // For counts that no one burst is in.
  void addIndependent(const CountError& other) {
    deviation = std::hypot(deviation, other.deviation);
    unseen = std::max(unseen, other.unseen);
  }
};

struct Count {
  uint64_t value = 0;
  Certainty certainty = Certainty::kExact;
  CountError error = {};

  bool known() const { return certainty != Certainty::kUnknown; }
  bool exact() const { return certainty == Certainty::kExact; }
  bool estimated() const { return isEstimate(certainty); }

  // Whether it is an estimate that is no more than a guess.
  bool rough() const { return error > 0.5 * static_cast<double>(value); }

  // Whether it is not known if the thing happened at all.
  bool undecided() const {
    return value == 0 && (certainty == Certainty::kLowerBound || estimated());
  }

  Count& operator+=(const Count& other) {
    error += other.error;
    addTo(value, other.value);
    certainty = combine(certainty, other.certainty);
    return *this;
  }
};

inline Count greater(Count a, Count b) {
  return {std::max(a.value, b.value), combine(a.certainty, b.certainty),
          a.error > b.error ? a.error : b.error};
}

inline constexpr Count kUnknownCount{0, Certainty::kUnknown};

enum class Clock : uint8_t { kWall, kCpu };

struct Time {
  uint64_t wall_ns = 0;
  uint64_t cpu_ns = 0;      // Never above `wall_ns`. The rest was spent waiting.
  uint64_t sampled_ns = 0;  // The part of `wall_ns` that samples gave it, which no clock timed.
  double variance = 0;      // Of `wall_ns`, in square nanoseconds.

  uint64_t ns(Clock clock) const { return clock == Clock::kWall ? wall_ns : cpu_ns; }
  uint64_t waitingNs() const { return wall_ns - cpu_ns; }

  // Two standard deviations: the true time is within this of `wall_ns` about 19 times in 20.
  double errorNs() const { return 2 * std::sqrt(variance); }

  // Whether to mark the figure as resting on samples: they could move it by over 1%.
  bool estimated() const { return errorNs() > 0.01 * static_cast<double>(wall_ns); }

  // Whether samples are too few for the figure to be more than a guess.
  bool rough() const { return errorNs() > 0.5 * static_cast<double>(wall_ns); }

  // That share of it, from 0 to 1.
  Time part(double share) const {
    if (share >= 1) return *this;
    const uint64_t cpu = wholeNumber(share * cpu_ns, cpu_ns);
    return {cpu + wholeNumber(share * waitingNs(), waitingNs()), cpu,
            wholeNumber(share * sampled_ns, sampled_ns), share * variance};
  }

  // `part` must be a part of it.
  Time& operator-=(const Time& part) {
    const uint64_t waiting = excess(waitingNs(), part.waitingNs());
    cpu_ns = excess(cpu_ns, part.cpu_ns);
    wall_ns = cpu_ns + waiting;
    sampled_ns = excess(sampled_ns, part.sampled_ns);
    variance = std::max(0.0, variance - part.variance);
    return *this;
  }

  Time& operator+=(const Time& other) {
    addTo(wall_ns, other.wall_ns);
    addTo(cpu_ns, other.cpu_ns);
    addTo(sampled_ns, other.sampled_ns);
    variance += other.variance;
    return *this;
  }
};

// The longest call, with its callees. Calls that were not clocked are seen only if they stall, so
// the longest one seen may not be the longest there was.
struct Longest {
  uint64_t seen_ns = 0;
  uint64_t unseen_ns = 0;  // How long a call could have been, and not be seen.

  // 0 if it is not known.
  uint64_t ns() const { return seen_ns >= unseen_ns ? seen_ns : 0; }

  Longest& operator+=(const Longest& other) {
    seen_ns = std::max(seen_ns, other.seen_ns);
    unseen_ns = std::max(unseen_ns, other.unseen_ns);
    return *this;
  }
};

}  // namespace pathprof
