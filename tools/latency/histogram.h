// The lengths of a function's calls, in the buckets of proto/profile.proto.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

namespace pathprof {

namespace proto {
class Latency;
}

// The percentiles that reports give, in thousandths.
struct Percentile {
  uint32_t permille;
  const char* name;
};
inline constexpr Percentile kPercentiles[] = {
    {500, "p50"}, {900, "p90"}, {990, "p99"}, {999, "p999"}};

class Histogram {
 public:
  // Calls of `from_ns` or more, and less than `to_ns`.
  struct Bar {
    uint64_t from_ns = 0;
    uint64_t to_ns = 0;
    uint64_t calls = 0;
  };

  void add(const proto::Latency& latency);

  uint64_t calls() const { return calls_; }
  uint64_t totalNs() const { return total_ns_; }
  uint64_t longestNs() const { return longest_ns_; }

  // The least length that `permille` of the calls do not exceed, to within 1/64. 0 with no calls.
  uint64_t percentileNs(uint32_t permille) const { return nsOfRank(rankOf(permille)); }

  // Ranks count from 1 at the shortest call.
  uint64_t rankOf(uint32_t permille) const;
  uint64_t nsOfRank(uint64_t rank) const;

  // Bounds on the shortest and the longest call in the buckets from `first` up to `end`.
  std::pair<uint64_t, uint64_t> extentOf(uint32_t first, uint32_t end) const;

  // The buckets that have calls, in order.
  std::vector<Bar> buckets() const;

  // From the shortest call to the longest, with the empty ones between. The edges are those of
  // buckets, so the counts are exact. There are up to `most`, or else one for each power of two.
  std::vector<Bar> bars(size_t most) const;

 private:
  std::map<uint32_t, uint64_t> calls_by_bucket_;
  uint64_t calls_ = 0;
  uint64_t total_ns_ = 0;
  uint64_t longest_ns_ = 0;
};

}  // namespace pathprof
