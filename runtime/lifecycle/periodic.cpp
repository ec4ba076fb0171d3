#include "runtime/lifecycle/periodic.h"

#include "runtime/memory/arena.h"
#include "runtime/memory/this_process.h"
#include "runtime/output/output.h"
#include "runtime/record/charging.h"
#include "runtime/record/clocking.h"
#include "runtime/record/records.h"
#include "runtime/system/clock.h"
#include "runtime/system/files.h"
#include "runtime/system/message.h"
#include "runtime/system/own_stack.h"
#include "runtime/system/settings.h"

namespace pathprof::rt {
namespace {

// A piece has one thread, or as many as have this much memory between them. Reading a
// thread's name and clock counts as some more.
constexpr uint64_t kBytesPerPiece = uint64_t{1} << 20;
constexpr uint64_t kBytesForThread = uint64_t{32} << 10;

// After a piece, nothing is written for this many times as long as it took.
constexpr uint64_t kRestOverWork = 8;

// A better place is hoped for during this many ticks in which the program runs, or half an
// interval.
constexpr unsigned kPatientTicks = 8;

struct Schedule {
  bool is_writing;
  uint64_t next_write_ns;
  const Thread* rest;  // Where the write that is under way goes on, if there is one.

  // Since the piece that is due was first put off. Threads race for these, and do no harm by it.
  uint64_t put_off_ns, latest_tick;
  unsigned ticks;
};

Schedule schedule;

// Chunks double in size, so the earlier ones hold about as much as the latest can.
uint64_t roughBytesOf(const Arena& arena) {
  const Chunk* chunk = load(arena.current);
  return chunk != nullptr ? chunk->size - kFirstChunk + load(chunk->used) : 0;
}

// Threads are only ever added at the front of the list, where the next write finds them.
Piece takePiece(bool is_first) {
  const Thread* const begin = schedule.rest;
  for (uint64_t bytes = 0; schedule.rest != nullptr; schedule.rest = schedule.rest->next) {
    bytes += kBytesForThread + roughBytesOf(schedule.rest->hot) + roughBytesOf(schedule.rest->cold);
    if (schedule.rest != begin && bytes > kBytesPerPiece) break;
  }
  return {.is_periodic = true, .is_first = is_first, .begin = begin, .end = schedule.rest};
}

// A write that fails is given up. Its counts stay for the next.
void writeOnePiece(bool is_first) {
  if (!writePiece(takePiece(is_first))) schedule.rest = nullptr;
}

void writeWhatIsDue(uint64_t start_ns) {
  if (start_ns < schedule.next_write_ns) return writeOnePiece(/*is_first=*/false);
  // A process that seldom runs may not have got through the write before.
  while (schedule.rest != nullptr) writeOnePiece(/*is_first=*/false);
  const uint64_t missed = (start_ns - schedule.next_write_ns) / settings.every_ns;
  schedule.next_write_ns += (missed + 1) * settings.every_ns;
  schedule.rest = load(process->threads);
  writeOnePiece(/*is_first=*/true);
}

// Reports then show the pause as the profiler's, and not as the time of the frame that it fell in.
void chargePause(Thread& thread, uint64_t end_ns) {
  if (thread.position == nullptr) return;
  abi::Record& owner = *nearestClocked(thread.position);
  const uint64_t ns = advance(thread.settled_ns, end_ns);
  ensureListed(owner);
  addFigure(owner, kClockedNs, ns);
  addFigure(owner, kSetupNs, ns);
}

void takeTurn() {
  const uint64_t start_ns = now();
  if (start_ns < load(write_due_ns)) return;  // Another thread was quicker.
  Thread& thread = *this_thread.thread;
  settle(thread, /*can_wait=*/true);
  writeWhatIsDue(start_ns);
  const uint64_t end_ns = now(), rested_ns = end_ns + (end_ns - start_ns) * kRestOverWork;
  const bool is_next_later = schedule.rest == nullptr && schedule.next_write_ns > rested_ns;
  store(schedule.put_off_ns, 0);
  store(write_due_ns, is_next_later ? schedule.next_write_ns : rested_ns);
  chargePause(thread, end_ns);
}

// The program may be anywhere: on a small stack, in a signal handler, or with values in every
// register. And it may be a child of vfork, which must leave its parent's counts alone.
[[gnu::noinline]] void writeNow() {
  if (load(schedule.is_writing) || !isOwnProcess()) return;
  onOwnStack([] {
    if (exchange(schedule.is_writing, true)) return;
    keepingVectorRegisters(takeTurn);
    store(schedule.is_writing, false);
  });
}

bool isPatient(const Thread& thread, uint64_t now_ns) {
  if (thread.waiter == nullptr) return false;
  if (replace(schedule.put_off_ns, 0, now_ns)) store(schedule.ticks, 0);
  const uint64_t tick = load(*tick_word);
  if (load(schedule.latest_tick) != tick && exchange(schedule.latest_tick, tick) != tick) {
    fetchAdd(schedule.ticks, 1);
  }
  return load(schedule.ticks) <= kPatientTicks &&
         now_ns < load(schedule.put_off_ns) + settings.every_ns / 2;
}

// The direct call in which the thread last slept, or null.
const abi::SlotShape* waitingCallOf(const Thread& thread) {
  const abi::Record* waiter = thread.waiter;
  if (waiter == nullptr || waiter->kind != RecordKind::kLibrary) return nullptr;
  const abi::SlotShape& shape = waiter->code->shapes()[waiter->slot];
  return shape.kind == abi::SlotKind::kExternal ? &shape : nullptr;
}

// For a lock, or for a condition variable, which is entered and left with a lock held.
bool waitsWithLock(const Thread& thread) {
  const abi::SlotShape* call = waitingCallOf(thread);
  return call != nullptr && call->form == abi::SiteForm::kLockSite;
}

}  // namespace

void startPeriodicWrites() {
  if (settings.every_ns == 0) return;
  onOwnStack([] {
    Path path;
    profilePath(process->pid, path);
    if (!isStream(path)) return;
    say("PATHPROF_EVERY is ignored: ", path.string(), " is a pipe, which could stall the program");
    settings.every_ns = 0;
  });
  if (settings.every_ns != 0 && !hasTicks()) {
    say("the kernel's tick cannot be seen, so PATHPROF_EVERY writes only at calls that are "
        "clocked");
  }
  restartPeriodicWrites();
}

void restartPeriodicWrites() {
  if (settings.every_ns == 0) return;
  schedule = {};
  write_due_ns = schedule.next_write_ns = process->start_ns + settings.every_ns;
}

void writeUnlessPatient() {
  const Thread& thread = *this_thread.thread;
  if (!isPatient(thread, load(thread.settled_ns))) writeNow();
}

void writeIfAboutToWait(const abi::Site* site_unless_lock) {
  const Thread& thread = *this_thread.thread;
  if (hasTicked(thread)) return;  // The event must come first, to say where that tick fell.
  if (site_unless_lock == nullptr) return waitsWithLock(thread) ? writeNow() : writeUnlessPatient();
  const abi::LibraryFrame* library = load(site_unless_lock->library);
  if (library != nullptr && library->frame.record == thread.waiter) writeNow();
}

void writeIfDueBeforeWait(abi::LightUnit& light, uint32_t slot, uint32_t symbol) {
  if (load(light.is_write_due) == 0) return;
  if (now() < load(write_due_ns)) return store(light.is_write_due, 0);
  if (symbol == 0) return writeIfDueBeforeLock();
  const Thread& thread = *this_thread.thread;
  const abi::SlotShape* call = waitingCallOf(thread);
  const bool is_again = call != nullptr && call->symbol == symbol && thread.waiter->slot == slot;
  if (is_again && !hasTicked(thread)) writeNow();
}

uintptr_t pollAtEntry(Thread& thread, const abi::Unit& unit, uintptr_t counters) {
  if (settings.every_ns == 0 || unit.directory != nullptr) return counters;
  abi::ThreadHead& head = *thread.head;
  const uintptr_t address = counters & ~(abi::kCountersTag | abi::kPolledTag);
  store(head.polled_word, load(tick_word));
  store(head.polled_tick, load(*head.polled_word));
  store(*reinterpret_cast<uintptr_t*>(reinterpret_cast<char*>(&head) + unit.counters_offset),
        address + abi::kPolledTag);
  if (const uint64_t now_ns = now(); now_ns >= load(write_due_ns) && !isPatient(thread, now_ns)) {
    writeNow();
  }
  return address + abi::kCountersTag;
}

}  // namespace pathprof::rt
