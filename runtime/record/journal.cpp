#include "runtime/record/journal.h"

#include "runtime/record/latency.h"
#include "runtime/record/locks.h"
#include "runtime/record/records.h"
#include "runtime/record/ring.h"
#include "runtime/system/clock.h"
#include "runtime/system/settings.h"

namespace pathprof::rt {
namespace {

using abi::Record;

// The CPU clock is a system call. It is read after a stretch this long within a chosen call, and
// before such a call if what it would say is this old, so that earlier waits are not the call's.
constexpr uint64_t kLongChosenStretchNs = 20000;
constexpr uint64_t kStaleCpuTimeNs = 50000;
constexpr uint64_t kLongTracedStretchNs = 200000;
constexpr uint64_t kStretchPerClockCost = 100;

// Less than the first is the noise between two clocks, and less than the second an interrupt.
constexpr uint64_t kShortestWaitNs = 2000;
constexpr uint64_t kShortestPreemptionNs = 20000;

// A hypervisor takes the CPU with no switch. A stretch this long may be its doing.
constexpr int64_t kSuspectStretchNs = 1000000;

// Keeps signal handlers out of a journal.
class Visit {
 public:
  explicit Visit(Journal& journal) : journal_(journal), is_in_(load(journal.busy_at) == 0) {
    if (is_in_) store(journal.busy_at, reinterpret_cast<uintptr_t>(this));
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
  }
  ~Visit() {
    if (is_in_) store(journal_.busy_at, 0);
  }
  Visit(const Visit&) = delete;
  Visit& operator=(const Visit&) = delete;

  explicit operator bool() const { return is_in_; }

 private:
  Journal& journal_;
  bool is_in_;
};

}  // namespace

bool wantsJournals() { return process->globs != nullptr || settings.trace_bytes != 0; }

void openJournal(Thread& thread) {
  if (!wantsJournals()) return;
  Journal* const previous = thread.journal;
  Journal* journal = thread.profile->journal;
  if (journal == nullptr) journal = allocate<Journal>(thread.cold);
  thread.journal = journal;
  if (journal == nullptr) return;
  if (journal != previous) {
    Ring* ring = previous != nullptr ? previous->ring : nullptr;
    if (ring == nullptr && settings.trace_bytes != 0) ring = newRing(thread);
    const uint64_t events = ring != nullptr ? ring->count : 0;
    if (previous != nullptr) store(previous->end_of_events, events);
    journal->ring = ring;
    journal->written_events = events;
    journal->end_of_events = ~uint64_t{0};
    journal->written_ns = thread.started_ns;
  }
  journal->busy_at = journal->has_many_stacks = journal->unnoted_off_cpu_ns = 0;
  journal->noted_ns = journal->switches_read_ns = thread.started_ns;
  journal->sleeps = countSleeps();
  journal->switches = countSwitches();
  journal->wait.frame = nullptr;
  forgetOpenCalls(*journal);
  store(thread.profile->journal, journal);
}

bool journalWantsCpuTime(const Thread& thread, uint64_t end_ns, bool begins_chosen_call) {
  const Journal& journal = *thread.journal;
  const int64_t ns = end_ns - (begins_chosen_call ? journal.switches_read_ns : journal.noted_ns);
  const int64_t least = journal.running != nullptr ? kLongChosenStretchNs
                        : begins_chosen_call       ? kStaleCpuTimeNs
                                                   : kLongTracedStretchNs;
  return ns >= least && ns >= static_cast<int64_t>(kStretchPerClockCost * process->clock_cost_ns);
}

bool mayHaveLeftCpu(Journal& journal, uint64_t end_ns) {
  const uint64_t switches = countSwitches();
  store(journal.switches_read_ns, end_ns);
  return exchange(journal.switches, switches) != switches || switches == kNoSwitches ||
         static_cast<int64_t>(end_ns - journal.noted_ns) >= kSuspectStretchNs;
}

void noteStretch(Thread& thread, Record& frame, Record& owner, uint64_t end_ns, bool is_sample,
                 uint64_t stalled_ns) {
  Journal& journal = *thread.journal;
  const Visit visit(journal);
  if (!visit) return;
  const int64_t elapsed_ns = end_ns - journal.noted_ns;
  const uint64_t ns = elapsed_ns > 0 ? elapsed_ns : 0;
  store(journal.noted_ns, journal.noted_ns + ns);
  NotedStretch stretch = {frame, owner, is_sample, false, ns, stalled_ns < ns ? stalled_ns : ns, 0};

  const uint64_t off_cpu_ns =
      load(journal.unnoted_off_cpu_ns) != 0 ? exchange(journal.unnoted_off_cpu_ns, 0) : 0;
  if (off_cpu_ns >= kShortestWaitNs) {
    stretch.slept = advance(journal.sleeps, countSleeps()) != 0;
    stretch.off_cpu_ns = off_cpu_ns < ns ? off_cpu_ns : ns;
    // A thread that slept, and is then found in a library, slept there.
    if (is_sample && stretch.slept && isLibrary(frame) && stretch.off_cpu_ns > stretch.frame_ns) {
      stretch.frame_ns = stretch.off_cpu_ns;
    }
    if (stretch.slept || stretch.off_cpu_ns >= kShortestPreemptionNs) {
      addEvent(journal, stretch.slept ? EventKind::kBlocked : EventKind::kPreempted,
               stretch.frame_ns != 0 ? &frame : &owner, stretch.off_cpu_ns);
    }
  }
  if (is_sample) {
    addEvent(journal, &frame == &owner ? EventKind::kOwnSample : EventKind::kSample, &frame,
             stalled_ns);
  }
  if (journal.running != nullptr) shareOut(thread, stretch);
}

void noteEntry(Thread& thread, Record& frame, uintptr_t stack) {
  Journal& journal = *thread.journal;
  const Visit visit(journal);
  if (!visit) return;
  addEvent(journal, EventKind::kEnter, &frame);
  if (journal.running != nullptr) countClockedCall(thread, frame);
  if (frame.clocked == kChosen) beginChosenCall(thread, frame, stack);
}

void noteExit(Thread& thread, Record& frame, uintptr_t stack) {
  Journal& journal = *thread.journal;
  const Visit visit(journal);
  if (!visit) return;
  if (&frame == journal.wait.frame) {
    if (LockWaits* waits = endLockWait(thread)) {
      addEvent(journal, EventKind::kLockWait, waits, journal.noted_ns - journal.wait.start_ns);
    }
  }
  addEvent(journal, EventKind::kLeave, &frame);
  if (frame.clocked == kChosen) return endChosenCall(thread, frame, stack);
  if (journal.running != nullptr) reviewCallee(thread, frame);
}

void noteEvent(Journal& journal, EventKind kind, Record* frame) {
  if (const Visit visit(journal); visit) addEvent(journal, kind, frame);
}

bool hidesUnwinding(const Journal& journal, const Record& from) {
  if (journal.stopwatches == nullptr || journal.has_many_stacks != 0) return false;
  for (const Record* frame = &from; frame != nullptr; frame = frame->parent) {
    if (frame->recursive != 0 || frame->kind == RecordKind::kOverflow) return true;
  }
  return false;
}

void noteLanding(Thread& thread, Record& from, const Record& frame, uintptr_t stack) {
  Journal& journal = *thread.journal;
  const Visit visit(journal);
  if (!visit) return;
  const bool is_hidden = hidesUnwinding(journal, from);
  if (is_hidden) endCallsBeneath(thread, frame, stack);
  for (Record* left = &from; left->depth > frame.depth; left = left->parent) {
    if (left->clocked != 0 && left->entered_ns != 0) addEvent(journal, EventKind::kLeave, left);
    if (left->clocked == kChosen && !is_hidden) endUnwoundCall(thread, *left, stack);
  }
}

void abandonVisitBeneath(Journal& journal, uintptr_t stack) {
  if (stack > journal.busy_at) store(journal.busy_at, 0);
}

void* allocateInJournal(Thread& thread, size_t size) {
  thread.journal->bytes += size;
  return allocate(thread.cold, size);
}

bool isJournalFull(const Journal& journal) {
  if (journal.bytes < settings.tree_bytes) return false;
  report(kJournalFull);
  return true;
}

}  // namespace pathprof::rt
