// The buckets and bands of Latency in proto/profile.proto.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

namespace pathprof {

inline constexpr uint32_t kBucketsPerOctave = 32;
inline constexpr uint32_t kBucketsPerBand = 8;

constexpr uint32_t bucketOf(uint64_t ns) {
  const uint32_t shift = std::bit_width(ns / (uint64_t{2} * kBucketsPerOctave));
  return kBucketsPerOctave * shift + static_cast<uint32_t>(ns >> shift);
}

inline constexpr uint32_t kLastBucket = bucketOf(UINT64_MAX);

// The shortest and the longest call that it can hold.
constexpr uint64_t bucketStart(uint32_t bucket) {
  const uint32_t shift = std::max(bucket / kBucketsPerOctave, 1U) - 1;
  return uint64_t{bucket - kBucketsPerOctave * shift} << shift;
}
constexpr uint64_t bucketEnd(uint32_t bucket) {
  return bucket == kLastBucket ? UINT64_MAX : bucketStart(bucket + 1) - 1;
}

}  // namespace pathprof
