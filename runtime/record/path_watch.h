// Finds the paths that one call took, with no help from instrumented code.
//
// A thread's counters are its own. So what they hold when a call ends, less what they held when it
// began, is what that call added.
#pragma once

#include <stdint.h>

#include "runtime/abi/journal.h"

namespace pathprof::rt {

// Watches one graph's counters in one thread. Zeroed, it has not been set up.
class PathWatch {
 public:
  // `counters` are the thread's for the unit, tagged. Returns false if the paths cannot be watched:
  // they were not counted, or are so many that each call would be slowed too much.
  bool begin(Thread& thread, const ChosenFrame& chosen, uintptr_t counters);

  // Calls `visit(place, count)` for each counter that has grown since, the plain ones in order.
  template <typename Visit>
  void eachNew(Thread& thread, Visit visit) {
    const uint64_t* before = before_;
    for (uint32_t i = 0; i < chosen_->span_count; i++) {
      const abi::CounterSpan span = chosen_->spans[i];
      for (uint64_t at = span.first; at < span.first + span.count; at++, before++) {
        const uint64_t count = block_->counters[at] - *before;
        if (count != 0) visit(PathPlace{at, 0}, count);
      }
    }
    findNewKeys(thread);
    for (const Key* key = keys_; key != nullptr; key = key->next) {
      const uint64_t count = *key->record->count - key->before;
      if (count != 0) visit(PathPlace{key->record->key, 1}, count);
    }
  }

 private:
  struct Key {
    Key* next;
    const KeyedRecord* record;
    uint64_t before;
  };

  void findNewKeys(Thread& thread);

  const ChosenFrame* chosen_;
  const CounterBlock* block_;
  uint64_t* before_;
  Key* keys_;
  const KeyedRecord* latest_keyed_;  // Of the block's list, when that was last gone through.
  uint64_t size_;
};

}  // namespace pathprof::rt
