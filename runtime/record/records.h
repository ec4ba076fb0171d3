// Makes and updates the records of a thread's call tree.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "runtime/abi/abi.h"
#include "runtime/abi/state.h"
#include "runtime/base/lock_free.h"
#include "runtime/memory/arena.h"
#include "runtime/memory/this_process.h"

namespace pathprof::rt {

// No tick word has these values, so a frame with one always takes the slow path.
inline constexpr uint32_t kNoStamp = ~uint32_t{0};
inline constexpr uint64_t kNoTick = kNoStamp - 2;

inline bool isLibrary(const abi::Record& record) {
  return record.kind == RecordKind::kLibrary || record.kind == RecordKind::kLibraryTarget;
}

// Memory that counts towards the cap on the profile's tree, or null.
void* allocateInTree(ThreadProfile& profile, Arena& arena, size_t size);

template <typename T>
T* allocateInTree(ThreadProfile& profile) {
  return static_cast<T*>(allocateInTree(profile, profile.thread->cold, sizeof(T)));
}

// A record for `frame`, which is not yet listed. Returns null when memory runs out.
abi::Record* newRecord(ThreadProfile& profile, abi::Frame& frame, abi::Record* parent,
                       RecordKind kind);

// Returns null when memory runs out.
RareFields* rareFieldsOf(abi::Record& record);

void addRareFigure(abi::Record& record, Figure figure, uint64_t amount);

inline void addFigure(abi::Record& record, Figure figure, uint64_t amount) {
  if (figure >= kCommonFigures) return addRareFigure(record, figure, amount);
  fetchAdd(record.figures[figure], amount);
}

// A child of fork must start from zero, but clearing its parent's tree would cost in proportion to
// that tree. So the child starts with an empty list of records. A record is cleared and listed when
// the child first uses it, as are its ancestors. A new record is listed in the same way.
void listAnew(abi::Record& record);

inline void ensureListed(abi::Record& record) {
  if (load(record.generation) != process->generation) listAnew(record);
}

// Notes that control can pass between the two frames with no reading of the clock. That makes every
// frame leaky that holds one of them and not the other (see Context.leaky in proto/profile.proto).
void markLeak(abi::Record* one, abi::Record* other);

}  // namespace pathprof::rt
