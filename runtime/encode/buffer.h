// Bytes that grow at their end, with no library behind them.
//
// `Pages` supplies memory: `map(size)` gives zeroed bytes or null, `unmap(address, size)` takes
// them back, `copy(to, from, size)` is memcpy, and `prefetch(address)` is a hint that cannot fault.
#pragma once

#include <stddef.h>

#include "runtime/base/round_up.h"

namespace pathprof::rt {

template <typename Pages>
class Buffer {
 public:
  Buffer() = default;
  ~Buffer() {
    if (data_ != nullptr) Pages::unmap(data_, capacity_);
  }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;

  const char* data() const { return data_; }
  size_t size() const { return size_; }
  void shortenTo(size_t size) { size_ = size; }

  // Whether memory ran out. The contents then mean nothing.
  bool failed() const { return failed_; }
  void fail() { failed_ = true; }

 private:
  // The kinds of buffer, which fill it in their own ways.
  template <typename, typename>
  friend class List;
  template <typename>
  friend class Wire;
  template <typename>
  friend class Takings;

  static constexpr size_t kGrowthUnit = size_t{256} << 10;

  bool reserve(size_t more) { return size_ + more <= capacity_ || grow(more); }

  [[gnu::noinline]] bool grow(size_t more) {
    // Pages cost nothing until they are touched, but each copy touches new ones.
    const size_t factor = size_ + more < 8 * kGrowthUnit ? 4 : 2;
    const size_t capacity = roundUp(factor * (size_ + more), kGrowthUnit);
    char* data = failed_ ? nullptr : Pages::map(capacity);
    if (data == nullptr) return failed_ = true, false;
    Pages::copy(data, data_, size_);
    if (data_ != nullptr) Pages::unmap(data_, capacity_);
    data_ = data, capacity_ = capacity;
    return true;
  }

  char* data_ = nullptr;
  size_t size_ = 0;
  size_t capacity_ = 0;
  bool failed_ = false;
};

template <typename T, typename Pages>
class List : private Buffer<Pages> {
 public:
  // Returns false when memory runs out.
  bool add(const T& item) {
    if (!this->reserve(sizeof(T))) return false;
    (*this)[count()] = item;
    this->size_ += sizeof(T);
    return true;
  }

  void clear() { this->size_ = 0; }
  size_t count() const { return this->size_ / sizeof(T); }
  T& operator[](size_t index) { return reinterpret_cast<T*>(this->data_)[index]; }
};

}  // namespace pathprof::rt
