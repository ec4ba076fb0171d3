#include "tools/sum/latency_sum.h"

#include <algorithm>
#include <set>

#include "tools/base/saturating.h"

namespace pathprof {
namespace {

using proto::Latency;

constexpr size_t kMaxMisses = 32;

bool isSlower(const Latency::Call& a, const Latency::Call& b) {
  const auto rank = [](const Latency::Call& call) {
    return std::tuple(~call.work().ns(), call.start_unix_ns(), call.process_id(), call.tid());
  };
  return rank(a) < rank(b);
}

void sortShares(Latency::Work& work) {
  std::sort(work.mutable_shares()->pointer_begin(), work.mutable_shares()->pointer_end(),
            [](const auto* a, const auto* b) { return a->frame() < b->frame(); });
}

}  // namespace

void LatencySum::WorkSum::add(const Latency::Work& work, uint64_t weight) {
  const auto plus = [weight](uint64_t sum, uint64_t more) {
    return saturatingAdd(sum, saturatingMultiply(more, weight));
  };
  calls = plus(calls, work.calls());
  ns = plus(ns, work.ns());
  counted_calls = plus(counted_calls, work.counted_calls());
  counts.add(work.counts(), weight);
  for (const Latency::Work::Share& share : work.shares()) {
    Latency::Work::Share& sum = shares[share.frame()];
    sum.set_frame(share.frame());
    sum.set_ns(plus(sum.ns(), share.ns()));
    sum.set_clocked_calls(plus(sum.clocked_calls(), share.clocked_calls()));
    sum.set_blocked_ns(plus(sum.blocked_ns(), share.blocked_ns()));
    sum.set_preempted_ns(plus(sum.preempted_ns(), share.preempted_ns()));
    sum.set_ticks(plus(sum.ticks(), share.ticks()));
  }
}

void LatencySum::WorkSum::writeTo(Latency::Work& work) const {
  work.Clear();
  work.set_calls(calls);
  work.set_ns(ns);
  work.set_counted_calls(counted_calls);
  for (const auto& [frame, share] : shares) *work.add_shares() = share;
  if (!counts.empty()) counts.writeTo(*work.mutable_counts());
}

void LatencySum::Sum::offer(const Latency::Call& call) {
  const auto place = std::ranges::upper_bound(slowest, call, isSlower);
  if (place == slowest.end() && slowest.size() == kMaxSlowestCalls) return;
  WorkSum work;
  work.add(call.work(), 1);
  work.writeTo(*slowest.insert(place, call)->mutable_work());
  if (slowest.size() > kMaxSlowestCalls) slowest.pop_back();
}

void LatencySum::add(const Latency& latency, uint64_t weight) {
  Sum& sum = sums_[{latency.module(), latency.body(), latency.slot(),
                    latency.has_graph() ? std::optional(latency.graph()) : std::nullopt}];
  for (int i = 0; i < latency.buckets_size(); ++i) {
    const uint64_t calls = saturatingMultiply(latency.calls(i), weight);
    if (calls != 0) addTo(sum.histogram[latency.buckets(i)], calls);
  }
  addTo(sum.total_ns, saturatingMultiply(latency.total_ns(), weight));
  sum.longest_ns = std::max(sum.longest_ns, latency.longest_ns());
  for (const Latency::Band& band : latency.bands()) sum.bands[band.band()].add(band.work(), weight);
  for (const Latency::Call& call : latency.slowest()) sum.offer(call);
}

void LatencySum::forEach(const std::function<void(Latency)>& visit) const {
  for (const auto& [key, sum] : sums_) {
    const auto [module, body, slot, graph] = key;
    Latency latency;
    latency.set_module(module);
    latency.set_body(body);
    latency.set_slot(slot);
    if (graph) latency.set_graph(*graph);
    for (const auto& [bucket, calls] : sum.histogram) {
      latency.add_buckets(bucket);
      latency.add_calls(calls);
    }
    latency.set_total_ns(sum.total_ns);
    latency.set_longest_ns(sum.longest_ns);
    for (const auto& [number, work] : sum.bands) {
      Latency::Band& band = *latency.add_bands();
      band.set_band(number);
      work.writeTo(*band.mutable_work());
    }
    latency.mutable_slowest()->Add(sum.slowest.begin(), sum.slowest.end());
    visit(std::move(latency));
  }
}

void sortByFrames(Latency& latency) {
  for (Latency::Band& band : *latency.mutable_bands()) sortShares(*band.mutable_work());
  for (Latency::Call& call : *latency.mutable_slowest()) sortShares(*call.mutable_work());
}

void addClockGlob(ClockGlobs& globs, const proto::ClockGlob& glob) {
  proto::ClockGlob& sum = globs[glob.glob()];
  std::set<std::pair<std::string, proto::ClockGlob::Miss::Reason>> misses;
  for (const proto::ClockGlob* each : {&std::as_const(sum), &glob}) {
    for (const auto& miss : each->misses()) misses.emplace(miss.name(), miss.reason());
  }
  sum.set_glob(glob.glob());
  sum.set_matched(sum.matched() || glob.matched());
  sum.set_some_lack_timers(sum.some_lack_timers() || glob.some_lack_timers());
  sum.set_more_misses(sum.more_misses() || glob.more_misses() || misses.size() > kMaxMisses);
  sum.clear_misses();
  for (const auto& [name, reason] : misses) {
    if (static_cast<size_t>(sum.misses_size()) == kMaxMisses) break;
    proto::ClockGlob::Miss& miss = *sum.add_misses();
    miss.set_name(name);
    miss.set_reason(reason);
  }
}

}  // namespace pathprof
