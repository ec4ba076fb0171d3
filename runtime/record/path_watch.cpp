#include "runtime/record/path_watch.h"

#include "runtime/arch/machine.h"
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
  uint64_t* before = before_;
  for (uint32_t i = 0; i < chosen.span_count; i++) {
    const abi::CounterSpan span = chosen.spans[i];
    for (uint64_t at = span.first; at < span.first + span.count; at++)
      *before++ = block_->counters[at];
  }
  findNewKeys(thread);
  for (Key* key = keys_; key != nullptr; key = key->next) key->before = *key->record->count;
  return true;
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
