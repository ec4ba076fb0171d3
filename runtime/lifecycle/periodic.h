// PATHPROF_EVERY: writes what is new at intervals, from the program's own threads.
//
// There is no timer. Each thread comes to a slow path of the runtime once in every tick in which it
// runs instrumented code, and looks there whether a write is due. Left at that, the write would
// fall on the first event after a sleep: just as a request begins, and often under the lock of a
// queue. So a thread that is known to wait for work writes as it goes back to waiting, and
// elsewhere only if no such chance comes soon.
#pragma once

#include <stdint.h>

#include "runtime/abi/abi.h"
#include "runtime/abi/light.h"
#include "runtime/base/lock_free.h"
#include "runtime/record/this_thread.h"

namespace pathprof::rt {

// Before any unit is attached.
void startPeriodicWrites();

// In a child of fork.
void restartPeriodicWrites();

// When the next piece is to be written, or 0 for never.
inline uint64_t write_due_ns;

inline bool isWriteDue() {
  const uint64_t due_ns = load(write_due_ns);
  return due_ns != 0 && this_thread.thread != nullptr &&
         load(this_thread.thread->settled_ns) >= due_ns;
}

// For the three below.
void writeUnlessPatient();
void writeIfAboutToWait(const abi::Site* site_unless_lock);

// After a slow path, which has brought the thread's time up to date.
inline void writeIfDue() {
  if (isWriteDue()) writeUnlessPatient();
}

// Before the slow path of a call into a library, or of one that takes a lock.
inline void writeIfDueBeforeCall(const abi::Site& site) {
  if (isWriteDue()) writeIfAboutToWait(&site);
}

inline void writeIfDueBeforeLock() {
  if (isWriteDue()) writeIfAboutToWait(nullptr);
}

// The same for mode `light`. Its code comes to the runtime before it waits only if it is asked to.
inline void writeIfDue(abi::LightUnit& light) {
  if (!isWriteDue()) return;
  store(light.is_write_due, 1);
  writeUnlessPatient();
}

// For abi::LightEvent::kWait.
void writeIfDueBeforeWait(abi::LightUnit& light, uint32_t slot, uint32_t symbol);

// In find_counters, with what countersOf gave. Returns what the instrumented code is to use, and
// has a unit without timers come back after the next tick.
uintptr_t pollAtEntry(Thread& thread, const abi::Unit& unit, uintptr_t counters);

}  // namespace pathprof::rt
