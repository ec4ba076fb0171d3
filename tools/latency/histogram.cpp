#include "tools/latency/histogram.h"

#include <algorithm>

#include "proto/profile.pb.h"
#include "tools/base/saturating.h"
#include "tools/format/latency_buckets.h"

namespace pathprof {
namespace {

Histogram::Bar barOf(uint32_t first_bucket, uint32_t buckets, uint64_t calls) {
  return {bucketStart(first_bucket), saturatingAdd(bucketEnd(first_bucket + buckets - 1), 1),
          calls};
}

}  // namespace

void Histogram::add(const proto::Latency& latency) {
  for (int i = 0; i < latency.buckets_size(); ++i) {
    addTo(calls_by_bucket_[latency.buckets(i)], latency.calls(i));
    addTo(calls_, latency.calls(i));
    // A call that ends during a dump can have its bucket in one run and its length in the next.
    longest_ns_ = std::max(longest_ns_, bucketStart(latency.buckets(i)));
  }
  addTo(total_ns_, latency.total_ns());
  longest_ns_ = std::max(longest_ns_, latency.longest_ns());
}

uint64_t Histogram::rankOf(uint32_t permille) const {
  return calls_ / 1000 * permille + (calls_ % 1000 * permille + 999) / 1000;
}

uint64_t Histogram::nsOfRank(uint64_t rank) const {
  if (rank >= calls_) return longest_ns_;
  uint64_t seen = 0;
  for (const auto& [bucket, calls] : calls_by_bucket_) {
    addTo(seen, calls);
    if (seen < rank) continue;
    const uint64_t start = bucketStart(bucket);
    return start + (std::min(bucketEnd(bucket), longest_ns_) - start + 1) / 2;
  }
  return longest_ns_;
}

std::pair<uint64_t, uint64_t> Histogram::extentOf(uint32_t first, uint32_t end) const {
  const auto lowest = calls_by_bucket_.lower_bound(first);
  const auto past = calls_by_bucket_.lower_bound(end);
  if (lowest == past) return {bucketStart(first), bucketEnd(end - 1)};
  return {bucketStart(lowest->first), std::min(bucketEnd(std::prev(past)->first), longest_ns_)};
}

std::vector<Histogram::Bar> Histogram::buckets() const {
  std::vector<Bar> bars;
  bars.reserve(calls_by_bucket_.size());
  for (const auto& [bucket, calls] : calls_by_bucket_) bars.push_back(barOf(bucket, 1, calls));
  return bars;
}

std::vector<Histogram::Bar> Histogram::bars(size_t most) const {
  if (calls_by_bucket_.empty()) return {};
  const uint32_t first = calls_by_bucket_.begin()->first;
  const uint32_t last = calls_by_bucket_.rbegin()->first;
  uint32_t width = 1;
  while (width < kBucketsPerOctave && last / width - first / width >= most) width *= 2;

  std::vector<Bar> bars;
  for (uint32_t bar = first / width; bar <= last / width; ++bar) {
    bars.push_back(barOf(bar * width, width, 0));
  }
  for (const auto& [bucket, calls] : calls_by_bucket_) {
    addTo(bars[bucket / width - first / width].calls, calls);
  }
  return bars;
}

}  // namespace pathprof
