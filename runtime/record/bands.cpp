#include "runtime/record/bands.h"

#include "runtime/arch/machine.h"
#include "runtime/record/journal.h"
#include "runtime/record/nodes.h"

namespace pathprof::rt {
namespace {

// Returns the place that a call of `ns` may take, or null.
SlowCall* placeAmongSlowest(Thread& thread, Latency& latency, uint64_t ns) {
  SlowCall* least = nullptr;
  for (SlowCall*& place : latency.slowest) {
    if (place == nullptr) store(place, allocateInJournal<SlowCall>(thread));
    if (place == nullptr || place->version == load(place->written_version)) return place;
    if (least == nullptr || place->ns < least->ns) least = place;
  }
  return ns > least->ns ? least : nullptr;
}

// The first share is the chosen frame's. When there is no room, that takes the least one's time.
void keepShare(SlowCall& kept, const Share& share) {
  if (kept.share_count < kSharesOfSlowCall)
    return copyBytes(&kept.shares[kept.share_count++], &share, sizeof share);
  Share* least = &kept.shares[1];
  for (Share* other = least; other != kept.shares + kSharesOfSlowCall; other++) {
    if (other->figures[kShareNs] < least->figures[kShareNs]) least = other;
  }
  const bool displaces = share.figures[kShareNs] > least->figures[kShareNs] ||
                         share.figures[kShareTicks] > least->figures[kShareTicks];
  const Share& lost = displaces ? *least : share;
  constexpr ShareFigure kTimes[] = {kShareNs, kShareBlockedNs, kSharePreemptedNs};
  for (const ShareFigure time : kTimes) kept.shares[0].figures[time] += lost.figures[time];
  if (displaces) copyBytes(least, &share, sizeof share);
}

void keepWhole(const Thread& thread, const Stopwatch& watch, const OpenCall& call, uint64_t ns,
               SlowCall& kept) {
  fetchAdd(kept.version, 1);
  __atomic_thread_fence(__ATOMIC_RELEASE);
  kept.start_ns = call.start_ns;
  kept.ns = ns;
  kept.frame = call.frame;
  kept.tid = thread.tid;
  kept.share_count = kept.count_limit = 0;
  keepShare(kept, watch.own_share->share);
  for (const OpenShare* each = watch.shares; each != nullptr; each = each->next) {
    if (each != watch.own_share) keepShare(kept, each->share);
  }
  store(kept.version, kept.version + 1);
}

// Counts lists its counters in order.
BandCount* countIn(Thread& thread, Band& band, PathPlace place) {
  return findOrAdd(band.counts_by_place, mix(place.index, place.is_keyed), [&] {
    auto* made = allocateInJournal<BandCount>(thread);
    if (made == nullptr) return made;
    made->place = place;
    BandCount** at = &band.counts;
    while (*at != nullptr && (*at)->place.index < place.index) at = &(*at)->next;
    made->next = *at;
    store(*at, made);
    return made;
  });
}

}  // namespace

Band* addLength(Thread& thread, Latency& latency, uint64_t ns) {
  const uint64_t bucket = bucketOf(ns);
  Band* band = findOrList(thread, latency.bands_by_number, latency.bands, bucket / kBucketsPerBand,
                          [](Band& /*made*/) {});
  if (band == nullptr) return nullptr;
  add(latency.total_ns, ns);
  raise(latency.longest_ns, ns);
  add(band->buckets[bucket % kBucketsPerBand], 1);
  return band;
}

void addShares(Thread& thread, Stopwatch& watch, Band& band, const OpenCall& call, uint64_t ns) {
  for (const OpenShare* each = watch.shares; each != nullptr; each = each->next) {
    BandShare* sum = findOrList(thread, band.shares_by_frame, band.shares, each->key,
                                [&](BandShare& made) { made.frame = each->share.frame; });
    for (unsigned i = 0; sum != nullptr && i < kShareFigures; i++) {
      add(sum->figures[i], each->share.figures[i]);
    }
  }
  add(band.calls, 1);
  watch.band = &band;
  watch.slow_call = placeAmongSlowest(thread, watch.latency, ns);
  if (watch.slow_call != nullptr) keepWhole(thread, watch, call, ns, *watch.slow_call);
}

void addPaths(Thread& thread, Stopwatch& watch) {
  SlowCall* kept = watch.slow_call;
  uint64_t paths = 0;
  watch.paths.eachNew(thread, [&](PathPlace place, uint64_t count) {
    if (BandCount* sum = countIn(thread, *watch.band, place)) add(sum->count, count);
    if (kept != nullptr && paths < kCountsOfSlowCall) kept->counts[paths] = {place, count};
    paths++;
  });
  add(watch.band->counted_calls, 1);
  if (kept != nullptr && paths <= kCountsOfSlowCall) store(kept->count_limit, paths + 1);
}

}  // namespace pathprof::rt
