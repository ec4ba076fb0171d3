// Tells a thread's journal (abi/journal.h) of each reading of the clock.
//
// Everything here happens on slow paths that read the clock anyway, and only in a thread that has a
// journal. A signal handler that interrupts one of these functions leaves the journal alone: its
// time joins the next stretch, and its calls are missing.
#pragma once

#include <stdint.h>

#include "runtime/abi/abi.h"
#include "runtime/abi/journal.h"
#include "runtime/base/lock_free.h"

namespace pathprof::rt {

// The time between two readings, as the journal takes it. Of `ns`, `frame_ns` is known to be the
// frame's, and the rest is in the owner's pool. Likewise for the time off the CPU.
struct NotedStretch {
  abi::Record& frame;
  abi::Record& owner;
  bool is_sample;
  bool slept;
  uint64_t ns, frame_ns;
  uint64_t off_cpu_ns;
};

// Whether a setting needs them.
bool wantsJournals();

// Gives the thread its profile's journal, if one is wanted. Its timing must have started.
void openJournal(Thread& thread);

// Whether the time off the CPU should be read at the end of this stretch.
bool journalWantsCpuTime(const Thread& thread, uint64_t end_ns, bool begins_chosen_call);

// The rest are for the calling thread.

// Reading the CPU clock makes the kernel see that a time slice is over, before the tick would. If
// it were read around chosen calls, the thread would be preempted there and never within one.
// Counting switches has no such effect, so this is asked first.
bool mayHaveLeftCpu(Journal& journal, uint64_t end_ns);

// Each stretch comes before the event that ended it.
void noteStretch(Thread& thread, abi::Record& frame, abi::Record& owner, uint64_t end_ns,
                 bool is_sample, uint64_t stalled_ns);
void noteEntry(Thread& thread, abi::Record& frame, uintptr_t stack);
void noteExit(Thread& thread, abi::Record& frame, uintptr_t stack);
void noteEvent(Journal& journal, EventKind kind, abi::Record* frame);  // That only the trace needs.

// An exception or a long jump has come from `from` to `frame`, at `stack`. A folded recursion or an
// overflow hides from the tree which calls that has ended, and they are then told by the stack.
bool hidesUnwinding(const Journal& journal, const abi::Record& from);
void noteLanding(Thread& thread, abi::Record& from, const abi::Record& frame, uintptr_t stack);

// Before that. A signal handler that jumps out never lets the function that it interrupted finish.
void abandonVisitBeneath(Journal& journal, uintptr_t stack);

// Memory that counts towards the cap on the thread's journal, or null.
void* allocateInJournal(Thread& thread, size_t size);
bool isJournalFull(const Journal& journal);

template <typename T>
T* allocateInJournal(Thread& thread) {
  return static_cast<T*>(allocateInJournal(thread, sizeof(T)));
}

// Finds the item with `key`. A new one is completed by `fill`, and joins the list too.
template <typename T, typename Fill>
T* findOrList(Thread& thread, T*& map, T*& list, uint64_t key, Fill fill) {
  return findOrAdd(map, key, [&] {
    T* made = allocateInJournal<T>(thread);
    if (made != nullptr) made->key = key, fill(*made), push(list, made);
    return made;
  });
}

// Only one thread adds to a Tally, while any may read it.
inline void add(Tally& tally, uint64_t amount) { store(tally.value, tally.value + amount); }

inline void raise(uint64_t& maximum, uint64_t value) {
  if (value > load(maximum)) store(maximum, value);
}

}  // namespace pathprof::rt
