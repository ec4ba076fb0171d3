// Takes figures out of a process's state for a run, and gives them back if the run is not written.
//
// Threads go on counting meanwhile, so a figure cannot be set to what it was. Each taking is logged
// as an amount, and is undone by adding that:
//
//   counter 700, written 0    take 700      counter 700, written 700
//   counter 750, written 700  give back     counter 750, written 0
//
// Nothing is taken that could not be logged. So each count is at all times either in the state or
// in the log.
#pragma once

#include <stdint.h>

#include "runtime/base/lock_free.h"
#include "runtime/encode/buffer.h"

namespace pathprof::rt {

// Returns what is new in a counter, and marks that written for good.
inline uint64_t markWritten(const uint64_t& counter, uint64_t& written) {
  const uint64_t value = load(counter);
  return value == 0 ? 0 : advance(written, value);
}

// Clearing only what is set leaves the other pages clean.
inline uint64_t clearFigure(uint64_t& figure) {
  return load(figure) == 0 ? 0 : exchange(figure, 0);
}

template <typename Pages>
class Takings : private Buffer<Pages> {
 public:
  using Buffer<Pages>::failed;

  // What is new in a counter that is never cleared.
  uint64_t takeNew(const uint64_t& counter, uint64_t& written) {
    return load(counter) == 0 ? 0 : take(written, Kind::kWrittenMark, &counter);
  }

  uint64_t takeSum(uint64_t& figure) { return take(figure, Kind::kSum); }
  uint64_t takeMaximum(uint64_t& figure) { return take(figure, Kind::kMaximum); }

  size_t count() const { return this->size_ / sizeof(Entry); }

  // Both empty the log.
  void keep() { this->shortenTo(0); }
  void giveBack() {
    for (size_t i = 0; i < count(); i++) {
      const Entry& entry = entries()[i];
      uint64_t& place = *reinterpret_cast<uint64_t*>(entry.place);
      if (entry.kind == Kind::kMaximum) {
        advance(place, entry.amount);
      } else {
        fetchAdd(place, entry.kind == Kind::kSum ? entry.amount : -entry.amount);
      }
    }
    keep();
  }

 private:
  enum class Kind : uint64_t { kWrittenMark, kSum, kMaximum };

  struct Entry {
    uint64_t place : 62;
    Kind kind : 2;
    uint64_t amount;
  };

  Entry* entries() { return reinterpret_cast<Entry*>(this->data_); }

  [[gnu::noinline]] uint64_t take(uint64_t& place, Kind kind, const uint64_t* counter = nullptr) {
    if (!this->reserve(sizeof(Entry))) return 0;
    const uint64_t amount = counter != nullptr ? markWritten(*counter, place) : clearFigure(place);
    if (amount == 0) return 0;
    Entry& entry = entries()[count()];
    entry.place = reinterpret_cast<uintptr_t>(&place);
    entry.kind = kind;
    entry.amount = amount;
    this->size_ += sizeof(Entry);
    return amount;
  }
};

}  // namespace pathprof::rt
