// Adds counts with saturation, and gives them back in a fixed order.
#include "tools/sum/count_sum.h"

#include <algorithm>
#include <utility>

#include "tools/base/saturating.h"

namespace pathprof {
namespace {

template <typename Map>
void addAll(Map& sum, Map other) {
  if (other.size() > sum.size()) sum.swap(other);
  for (const auto& [key, count] : other) addTo(sum[key], count);
}

}  // namespace

// A run that is counted n times has no more bursts than before, and no smaller an error for its
// size. So its variances grow by the square.
void CountSum::add(const proto::Counts& counts, uint64_t weight,
                   const proto::Estimates* estimates) {
  const uint64_t squared = saturatingMultiply(weight, weight);
  const auto weight_of_counter = [&](uint32_t counter) {
    if (estimates == nullptr) return weight;
    if (counter == estimates->bursts_counter()) return std::min<uint64_t>(weight, 1);
    return counter < estimates->counters() ? weight : squared;
  };
  plain_.reserve(counts.gaps_size());
  uint32_t counter = 0;
  for (int i = 0; i < counts.gaps_size(); ++i) {
    counter += counts.gaps(i);
    const uint64_t count = saturatingMultiply(counts.values(i), weight_of_counter(counter));
    if (count != 0) addTo(plain_[counter], count);
  }
  keyed_.reserve(counts.keyed_size());
  for (const proto::Counts::Keyed& keyed : counts.keyed()) {
    const bool is_variance = estimates != nullptr && keyed.table() >= estimates->tables();
    const uint64_t count = saturatingMultiply(keyed.count(), is_variance ? squared : weight);
    if (count != 0) addTo(keyed_[{keyed.table(), keyed.key(), keyed.target()}], count);
  }
}

void CountSum::add(CountSum other) {
  addAll(plain_, std::move(other.plain_));
  addAll(keyed_, std::move(other.keyed_));
}

std::vector<KeyedCount> CountSum::sortedKeyed() const {
  std::vector<KeyedCount> sorted;
  sorted.reserve(keyed_.size());
  for (const auto& [where, count] : keyed_) {
    const auto [table, key, target] = where;
    sorted.push_back({table, key, target, count});
  }
  std::ranges::sort(sorted, {}, [](const KeyedCount& keyed) {
    return std::tie(keyed.table, keyed.key, keyed.target);
  });
  return sorted;
}

void CountSum::writeTo(proto::Counts& counts) const {
  std::vector<std::pair<uint32_t, uint64_t>> plain(plain_.begin(), plain_.end());
  std::ranges::sort(plain);
  uint32_t previous = 0;
  for (const auto& [counter, count] : plain) {
    counts.add_gaps(counter - std::exchange(previous, counter));
    counts.add_values(count);
  }
  for (const KeyedCount& keyed : sortedKeyed()) {
    proto::Counts::Keyed& entry = *counts.add_keyed();
    entry.set_table(keyed.table);
    entry.set_key(keyed.key);
    entry.set_target(keyed.target);
    entry.set_count(keyed.count);
  }
}

void CountSum::writeTo(RecordedModule& module) const {
  module.counters.assign(module.description->counters(), 0);
  for (const auto& [counter, count] : plain_) module.counters[counter] = count;
  module.incremented.assign(plain_.begin(), plain_.end());
  std::ranges::sort(module.incremented);
  for (const proto::Sum& sum : module.description->sums()) {
    const uint64_t count = std::exchange(module.counters[sum.counter()], 0);
    for (const uint32_t member : sum.members()) addTo(module.counters[member], count);
  }
  module.keyed = sortedKeyed();
}

}  // namespace pathprof
