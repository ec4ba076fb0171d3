#include "runtime/record/path_watch.h"

#include "runtime/record/counters.h"
#include "runtime/record/journal.h"

namespace pathprof::rt {
namespace {

// In plain counters, each of which costs a call about a cycle. A key costs more.
constexpr uint64_t kLargestWatch = 16384;
constexpr uint64_t kSizeOfKey = 8;

}  // namespace

bool PathWatch::begin(Thread& thread, const ChosenFrame& chosen, uintptr_t counters) {
  if (chosen.graph == 0 || size_ > kLargestWatch) return false;
  if (before_ == nullptr) {
    chosen_ = &chosen;
    block_ = blockOf(counters);
    size_ = 0;
    for (uint32_t i = 0; i < chosen.span_count; i++) size_ += chosen.spans[i].count;
    if (size_ > kLargestWatch) return false;
    before_ = static_cast<uint64_t*>(allocateInJournal(thread, size_ * sizeof(uint64_t)));
    if (before_ == nullptr) return false;
  }
  eachNew(thread, [](PathPlace /*place*/, uint64_t /*count*/) {});
  return true;
}

// Most paths are never taken, and a counter that is 0 has not changed. So most of `before` stays
// out of the cache.
[[gnu::noinline]] uint64_t PathWatch::nextChanged(const uint64_t* counters, const uint64_t* before,
                                                  uint64_t at, uint64_t size) {
  constexpr uint64_t kStride = 16;
  while (at < size) {
    for (; at % kStride == 0 && at + kStride <= size; at += kStride) {
      uint64_t any = 0;
#pragma GCC unroll 16
      for (uint64_t i = 0; i < kStride; i++) any |= counters[at + i];
      if (any != 0) break;
    }
    const uint64_t end = at / kStride * kStride + kStride;
    for (; at < end && at < size; at++) {
      if (counters[at] != before[at]) return at;
    }
  }
  return size;
}

// A key that is found after a call was first counted in it, so its `before` is rightly 0.
void PathWatch::findNewKeys(Thread& thread) {
  if (chosen_->table == 0) return;
  const KeyedRecord* const latest = load(block_->keyed);
  for (const KeyedRecord* record = latest; record != latest_keyed_; record = record->next) {
    Key* key = record->table == chosen_->table - 1 ? allocateInJournal<Key>(thread) : nullptr;
    if (key == nullptr) continue;
    *key = {keys_, record, 0};
    keys_ = key;
    size_ += kSizeOfKey;
  }
  latest_keyed_ = latest;
}

}  // namespace pathprof::rt
