// Adds to a thread's ring of events, for PATHPROF_TRACE.
#pragma once

#include <stdint.h>

#include "runtime/abi/journal.h"
#include "runtime/base/lock_free.h"
#include "runtime/memory/arena.h"
#include "runtime/system/settings.h"

namespace pathprof::rt {

// Returns null when memory runs out.
inline Ring* newRing(Thread& thread) {
  const uint64_t capacity = settings.trace_bytes / sizeof(Event);
  auto* ring = static_cast<Ring*>(allocate(thread.cold, sizeof(Ring) + capacity * sizeof(Event)));
  if (ring != nullptr) ring->capacity = capacity;
  return ring;
}

// The time goes in first, and is read last: see Ring.
inline void addEvent(Journal& journal, EventKind kind, void* subject, uint64_t amount = 0) {
  Ring* ring = journal.ring;
  if (ring == nullptr) return;
  Event& event = reinterpret_cast<Event*>(ring + 1)[ring->next_place];
  store(event.ns, journal.noted_ns);
  __atomic_thread_fence(__ATOMIC_RELEASE);
  event.frame = static_cast<abi::Record*>(subject);
  event.amount = amount;
  event.kind = kind;
  if (++ring->next_place == ring->capacity) ring->next_place = 0;
  store(ring->count, ring->count + 1);
}

}  // namespace pathprof::rt
