// Percentiles against those of the sorted calls.
#include "tools/latency/histogram.h"

#include <algorithm>
#include <random>

#include <gmock/gmock.h>

#include "proto/profile.pb.h"
#include "tools/format/latency_buckets.h"

namespace pathprof {
namespace {

Histogram histogramOf(const std::vector<uint64_t>& lengths) {
  proto::Latency latency;
  for (const uint64_t ns : lengths) {
    latency.add_buckets(bucketOf(ns));
    latency.add_calls(1);
    latency.set_longest_ns(std::max(latency.longest_ns(), ns));
  }
  Histogram histogram;
  histogram.add(latency);
  return histogram;
}

TEST(Histogram, PercentilesAreWithinASixtyFourthAndBarsAreExact) {
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (const size_t calls : {1, 2, 10, 999, 1000, 1001, 5000}) {
    std::vector<uint64_t> lengths(calls);
    for (uint64_t& ns : lengths) ns = random() >> (20 + random() % 44);
    const Histogram histogram = histogramOf(lengths);
    std::ranges::sort(lengths);
    for (const Percentile& each : kPercentiles) {
      const double truth = lengths[(calls * each.permille + 999) / 1000 - 1];
      EXPECT_NEAR(histogram.percentileNs(each.permille), truth, truth / 64) << calls;
    }
    EXPECT_EQ(histogram.percentileNs(1000), lengths.back());

    uint64_t drawn = 0;
    for (const Histogram::Bar& bar : histogram.bars(16)) {
      EXPECT_EQ(bar.calls, std::ranges::lower_bound(lengths, bar.to_ns) -
                               std::ranges::lower_bound(lengths, bar.from_ns));
      drawn += bar.calls;
    }
    EXPECT_EQ(drawn, calls);
  }
}

TEST(Histogram, NoPercentileIsAboveTheLongestCall) {
  EXPECT_EQ(histogramOf({4096, 4096, 4096}).percentileNs(500), 4096);
  EXPECT_EQ(histogramOf({UINT64_MAX, UINT64_MAX}).bars(16).back().to_ns, UINT64_MAX);
}

}  // namespace
}  // namespace pathprof
