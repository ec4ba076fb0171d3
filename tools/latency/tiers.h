// Which of a function's calls count as typical, and which as slow.
//
// "The slowest 1%" is no one kind of call. If one call in 500 takes 2 ms, four fifths of that 1%
// are ordinary calls, and a cause that holds in every 2 ms call would seem to hold in a fifth. So
// the slow calls are split into tiers of about one length, and each is explained by itself:
//
//   calls   99,000   700     98     200    2
//   length  3-4 µs   5 µs    40 µs  2 ms   30 ms
//           typical  -       third  second first
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace pathprof {

// A band of proto::Latency.
struct BandCalls {
  uint32_t band = 0;
  uint64_t calls = 0;
};

// Indices into the bands, from `first` up to `end`.
struct BandRange {
  size_t first = 0;
  size_t end = 0;

  bool operator==(const BandRange&) const = default;
};

struct Tiers {
  BandRange typical;            // The band of the median, and those of the middle fifth.
  std::vector<BandRange> slow;  // The slowest first. None if no call is slower than `typical`.
};

// `bands` are in order, and each has calls.
Tiers findTiers(std::span<const BandCalls> bands);

}  // namespace pathprof
