// A copy of a live file, in which the pointers of the process that wrote it can be followed safely.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include <absl/status/status.h>

#include "runtime/abi/state.h"

namespace pathprof {

class LiveCopy {
 public:
  absl::Status read(int file);

  // Null for what is outside the copy. A damaged list can be a cycle, so there is a limit too.
  template <typename T>
  T* at(T* pointer, uint64_t count = 1) {
    const auto address = reinterpret_cast<uintptr_t>(pointer);
    auto chunk = chunks_.upper_bound(address);
    if (chunk == chunks_.begin() || address % alignof(T) != 0 || count > steps_left_)
      return nullptr;
    std::vector<uint64_t>& words = (--chunk)->second;
    const uint64_t start = address - chunk->first, size = words.size() * sizeof(uint64_t);
    if (start > size || count > (size - start) / sizeof(T)) return nullptr;
    steps_left_ -= count;
    return reinterpret_cast<T*>(reinterpret_cast<char*>(words.data()) + start);
  }

  // Adds a zeroed T to the copy alone, and returns a pointer to it for `at`.
  template <typename T>
  T* add() {
    return reinterpret_cast<T*>(addChunk(sizeof(T)));
  }

  uint64_t layout() const { return layout_; }

  // For `at`. Its type depends on the layout.
  void* process() const { return process_; }

  uint64_t used() const { return used_; }

 private:
  absl::Status copyChunk(int file, uint64_t offset, const rt::Chunk& head);
  uintptr_t addChunk(size_t size);

  std::map<uintptr_t, std::vector<uint64_t>> chunks_;
  void* process_ = nullptr;
  uint64_t layout_ = 0;
  uint64_t size_ = 0;
  uint64_t used_ = 0;
  uint64_t steps_left_ = 0;
  uint64_t added_ = 0;
};

}  // namespace pathprof
