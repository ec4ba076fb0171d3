// Bands are spaced by the logarithm of their length, so their numbers serve as that.
#include "tools/latency/tiers.h"

#include <algorithm>

#include "tools/format/latency_buckets.h"

namespace pathprof {
namespace {

constexpr uint32_t kDoubling = kBucketsPerOctave / kBucketsPerBand;
constexpr size_t kMostTiers = 4;
constexpr uint32_t kWidestTier = 2 * kDoubling;

class TierFinder {
 public:
  explicit TierFinder(std::span<const BandCalls> bands) : bands_(bands) {
    for (const BandCalls& band : bands) below_.push_back(below_.back() + band.calls);
  }

  // The middle fifth can reach into a second hump, which is not typical.
  BandRange typical() const {
    const uint32_t median = bands_[at(0.5)].band;
    BandRange range = {at(0.4), at(0.6) + 1};
    while (bands_[range.first].band + kDoubling < median) ++range.first;
    while (bands_[range.end - 1].band > median + kDoubling) --range.end;
    return range;
  }

  // The slowest 1%, of those that took twice the median; and as many as a tenth, if they took eight
  // times as long. The slowest band is slow in any case.
  BandRange slow() const {
    const uint32_t median = bands_[at(0.5)].band;
    const size_t lowest = typical().end;
    size_t first = std::max(lowest, bands_.size() - 1);
    for (; first > lowest; --first) {
      const uint32_t above = bands_[first - 1].band - median;
      const double taken = 1 - below_[first] / below_.back();
      if (above <= kDoubling || taken >= (above >= 3 * kDoubling ? 0.1 : 0.01)) break;
    }
    return {first, bands_.size()};
  }

  uint32_t width(BandRange range) const {
    return bands_[range.end - 1].band - bands_[range.first].band;
  }

  // Where the two parts' mean lengths differ most, for their sizes: Otsu's method.
  size_t bestCut(BandRange range) const {
    const auto sum = [&](size_t first, size_t end) {
      double bands = 0;
      for (size_t i = first; i < end; ++i) bands += 1.0 * bands_[i].band * bands_[i].calls;
      return bands;
    };
    std::pair<double, size_t> best = {0, range.first + 1};
    for (size_t cut = range.first + 1; cut < range.end; ++cut) {
      const double lower = below_[cut] - below_[range.first];
      const double upper = below_[range.end] - below_[cut];
      if (lower <= 0 || upper <= 0) continue;
      const double gap = sum(cut, range.end) / upper - sum(range.first, cut) / lower;
      best = std::max(best, {lower * upper * gap * gap, cut});
    }
    return best.second;
  }

 private:
  // The band that has the call with that share of all at or below it.
  size_t at(double share) const {
    return std::lower_bound(below_.begin() + 1, below_.end(), share * below_.back()) -
           below_.begin() - 1;
  }

  std::span<const BandCalls> bands_;
  std::vector<double> below_ = {0};  // The calls of the bands before each.
};

}  // namespace

Tiers findTiers(std::span<const BandCalls> bands) {
  if (bands.empty()) return {};
  const TierFinder finder(bands);
  Tiers tiers = {finder.typical(), {finder.slow()}};
  if (tiers.slow[0].first == bands.size()) return {tiers.typical, {}};
  while (tiers.slow.size() < kMostTiers) {
    const auto widest = std::ranges::max_element(
        tiers.slow, {}, [&](BandRange range) { return finder.width(range); });
    if (finder.width(*widest) <= kWidestTier) break;
    const BandRange lower = {widest->first, finder.bestCut(*widest)};
    widest->first = lower.end;
    tiers.slow.insert(widest + 1, lower);
  }
  return tiers;
}

}  // namespace pathprof
