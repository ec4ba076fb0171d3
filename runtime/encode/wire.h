// A protobuf encoder with no library behind it, so that it can work in a signal handler.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "runtime/base/round_up.h"
#include "runtime/encode/buffer.h"

namespace pathprof::rt {

template <typename Pages>
class Wire : public Buffer<Pages> {
 public:
  // An element of a packed field.
  [[gnu::noinline]] void element(uint64_t value) {
    if (!reserve(10)) return;
    for (; value >= 0x80; value >>= 7) data_[size_++] = static_cast<char>(value | 0x80);
    data_[size_++] = static_cast<char>(value);
  }

  [[gnu::noinline]] void number(unsigned field, uint64_t value) {
    if (value != 0) always(field, value);
  }

  // For an optional or repeated field, where 0 is not the same as nothing.
  [[gnu::noinline]] void always(unsigned field, uint64_t value) {
    element(field << 3 | kVarint);
    element(value);
  }

  template <typename T>
  void fixed(unsigned field, T value) {
    if (value == 0) return;
    element(field << 3 | (sizeof value == 8 ? kFixed64 : kFixed32));
    append(&value, sizeof value);
  }

  [[gnu::noinline]] void bytes(unsigned field, const void* data, size_t size) {
    element(field << 3 | kDelimited);
    element(size);
    append(data, size);
  }

  // A nested message or a packed field, whose contents `fill` writes.
  template <typename Fill>
  void nest(unsigned field, Fill fill) {
    const size_t start = open(field);
    fill();
    close(start);
  }

  // zlib's CRC-32 of all that has been written.
  uint32_t crc32() {
    constexpr size_t kSlices = 8;
    if (!reserve(kSlices * 256 * sizeof(uint32_t) + 8)) return 0;
    auto* table = reinterpret_cast<uint32_t (*)[256]>(data_ + roundUp(size_, 8));
    for (uint32_t byte = 0; byte < 256; byte++) {
      uint32_t crc = byte;
      for (size_t bit = 0; bit < kSlices * 8; bit++) {
        crc = crc >> 1 ^ (0xedb88320 & -(crc & 1));
        table[bit / 8][byte] = crc;
      }
    }
    uint32_t crc = ~0U;
    size_t at = 0;
    for (; at + kSlices <= size_; at += kSlices) {
      const uint64_t word = *reinterpret_cast<const uint64_t*>(data_ + at) ^ crc;
      crc = 0;
#pragma GCC unroll 8
      for (size_t i = 0; i < kSlices; i++) crc ^= table[kSlices - 1 - i][word >> 8 * i & 0xff];
    }
    for (; at < size_; at++) crc = crc >> 8 ^ table[0][(crc ^ data_[at]) & 0xff];
    return ~crc;
  }

 private:
  enum Type : unsigned { kVarint = 0, kFixed64 = 1, kDelimited = 2, kFixed32 = 5 };
  static constexpr size_t kLengthBytes = 5;

  using Buffer<Pages>::data_;
  using Buffer<Pages>::size_;
  using Buffer<Pages>::reserve;

  [[gnu::noinline]] void append(const void* data, size_t size) {
    if (!reserve(size)) return;
    Pages::copy(data_ + size_, data, size);
    size_ += size;
  }

  [[gnu::noinline]] size_t open(unsigned field) {
    element(field << 3 | kDelimited);
    if (reserve(kLengthBytes)) size_ += kLengthBytes;
    return size_;
  }

  // Short contents are moved up to their length. Long ones stay, after a padded length.
  [[gnu::noinline]] void close(size_t start) {
    if (this->failed()) return;
    const size_t length = size_ - start;
    char* at = data_ + start - kLengthBytes;
    if (length < 0x80) {
      *at++ = static_cast<char>(length);
      for (size_t i = 0; i < length; i++) at[i] = data_[start + i];
      size_ -= kLengthBytes - 1;
      return;
    }
    for (size_t i = 0; i < kLengthBytes; i++) {
      at[i] = static_cast<char>((length >> 7 * i & 0x7f) | (i + 1 < kLengthBytes ? 0x80 : 0));
    }
  }
};

}  // namespace pathprof::rt
