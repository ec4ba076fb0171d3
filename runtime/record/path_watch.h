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

  // Calls `visit(place, count)` for each counter that has grown since it was last looked at, the
  // plain ones in order.
  template <typename Visit>
  void eachNew(Thread& thread, Visit visit) {
    uint64_t* before = before_;
    for (uint32_t i = 0; i < chosen_->span_count; i++) {
      const abi::CounterSpan span = chosen_->spans[i];
      const uint64_t* counters = block_->counters + span.first;
      for (uint64_t at = 0; (at = nextChanged(counters, before, at, span.count)) < span.count;
           at++) {
        const uint64_t count = counters[at] - before[at];
        before[at] += count;
        visit(PathPlace{span.first + at, 0}, count);
      }
      before += span.count;
    }
    findNewKeys(thread);
    for (Key* key = keys_; key != nullptr; key = key->next) {
      const uint64_t count = *key->record->count - key->before;
      key->before += count;
      if (count != 0) visit(PathPlace{key->record->key, 1}, count);
    }
  }

 private:
  struct Key {
    Key* next;
    const KeyedRecord* record;
    uint64_t before;
  };

  // The first place from `at` where the two differ, or `size`.
  static uint64_t nextChanged(const uint64_t* counters, const uint64_t* before, uint64_t at,
                              uint64_t size);

  void findNewKeys(Thread& thread);

  const ChosenFrame* chosen_;
  const CounterBlock* block_;
  uint64_t* before_;
  Key* keys_;
  const KeyedRecord* latest_keyed_;  // Of the block's list, when that was last gone through.
  uint64_t size_;
};

}  // namespace pathprof::rt
