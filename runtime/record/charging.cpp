#include "runtime/record/charging.h"

#include "runtime/record/busy_frame.h"
#include "runtime/record/clocking.h"
#include "runtime/record/journal.h"
#include "runtime/record/light.h"
#include "runtime/record/records.h"
#include "runtime/record/this_thread.h"
#include "runtime/system/settings.h"
#include "runtime/system/system.h"

namespace pathprof::rt {
namespace {

using abi::Record;

// The CPU clock is a system call. So besides at ticks it is read only after this long in one pool,
// and never so often as to take more than a small share of the time.
constexpr uint64_t kLongLibraryStretchNs = 20000;
constexpr uint64_t kShortestSleepNs = 50000;
constexpr uint64_t kLongStretchNs = 200000;
constexpr uint64_t kStretchOverClockCost = 100;

// Less than this between the two clocks is their noise.
constexpr uint64_t kNoticeableWaitNs = 20000;

constexpr uint64_t kLeakSpacingNs = 1 << 16;
constexpr uint64_t kSamplesPerYardstick = 8;
constexpr uint64_t kSuspiciousSilence = 4;  // In ticks.
constexpr int64_t kSkewBetweenCoresNs = 100000;

// The time between two readings.
struct Stretch {
  Record& frame;  // Where it ended.
  Record& owner;  // Whose pool it goes to.
  uint64_t end_ns;
  uint64_t ns;
  uint64_t stalled_ns = 0;  // The part that is known to be the frame's.
  bool is_sample = false;
};

void takeYardstick(Thread& thread) {
  fetchAdd(thread.profile->yardstick_ns, measureYardstick(process->clock_cost_ns));
  fetchAdd(thread.profile->yardstick_instructions, kYardstickInstructions);
}

// Every event checks the tick, so all ticks since the last event fell in the stretch's frame. One
// is a sample of the pool, and the time from the first to the last is the frame's alone.
void takeSample(Thread& thread, Stretch& stretch, uint64_t coarse_ns) {
  const uint64_t period = process->tick_ns;
  if (period == 0 || !hasTicks()) return;
  const uint64_t ticks = (advance(thread.coarse_ns, coarse_ns) + period / 2) / period;
  if (ticks == 0) return;
  stretch.is_sample = true;
  const uint64_t spanned = (ticks - 1) * period;
  stretch.stalled_ns = spanned < stretch.ns ? spanned : stretch.ns;
  addFigure(stretch.frame, kStalledNs, stretch.stalled_ns);
  if (&stretch.frame == &stretch.owner) return addFigure(stretch.frame, kOwnTicks, 1);
  addFigure(stretch.frame, kTicks, 1);
  addFigure(stretch.owner, kLentTicks, 1);
}

// Returns how long the thread has been off the CPU since this was last asked.
uint64_t readWaiting(Thread& thread, uint64_t now_ns) {
  const uint64_t cpu_ns = cpuTime(thread.tid);
  const uint64_t wall = advance(thread.cpu_read_ns, now_ns);
  if (cpu_ns == kNoCpuTime) report(kNoCpuClock);
  const uint64_t cpu = cpu_ns != kNoCpuTime ? advance(thread.cpu_ns, cpu_ns) : wall;
  fetchAdd(thread.profile->cpu_ns, cpu);
  const uint64_t waiting = wall > cpu ? wall - cpu : 0;
  if (Journal* journal = load(thread.journal)) fetchAdd(journal->unnoted_off_cpu_ns, waiting);
  return waiting;
}

// A thread that sleeps may do so in any short library call. To tell in which pool, its stretches
// count as long from the length of the shortest timed sleep.
bool isLong(const Thread& thread, const Stretch& stretch) {
  const uint64_t elsewhere = thread.waiter != nullptr ? kShortestSleepNs : kLongStretchNs;
  return stretch.ns >= (isLibrary(stretch.frame) ? kLongLibraryStretchNs : elsewhere) &&
         stretch.ns >= kStretchOverClockCost * process->clock_cost_ns;
}

// Moves up to `limit` of `waiting` to a figure.
void takeWaiting(uint64_t& waiting, uint64_t limit, Record& frame, Figure figure) {
  const uint64_t taken = waiting < limit ? waiting : limit;
  addFigure(frame, figure, taken);
  waiting -= taken;
}

// Waiting is first the stretch's, as far as that is known to be one frame's. What is left has one
// of two causes. If the thread slept, it did so in library calls too short to be noticed. The one
// that was last seen doing so gets that, unless a long stretch shows that it was in another pool.
// If the thread was preempted, that falls on all of the pool alike.
void chargeWaiting(Thread& thread, const Stretch& stretch) {
  uint64_t waiting = readWaiting(thread, stretch.end_ns);
  const bool slept = waiting >= kNoticeableWaitNs && &thread == this_thread.thread &&
                     advance(thread.sleeps, countSleeps()) != 0;
  const bool slept_here = slept && isLibrary(stretch.frame);
  if (slept_here) thread.waiter = &stretch.frame;
  const bool is_alone = slept_here && &stretch.frame == &stretch.owner;
  takeWaiting(waiting, is_alone ? stretch.ns : stretch.stalled_ns, stretch.frame, kOffCpuNs);

  if (Record* waiter = slept ? thread.waiter : nullptr) {
    if (nearestClocked(waiter) != &stretch.owner && isLong(thread, stretch)) {
      takeWaiting(waiting, stretch.ns - stretch.stalled_ns, stretch.owner, kSharedOffCpuNs);
    }
    addFigure(*waiter, kOffCpuNs, waiting);
  } else if (waiting >= kNoticeableWaitNs / 10) {
    addFigure(stretch.owner, kSharedOffCpuNs, waiting);
  }
}

// A stretch that ends in another pool than it began in has left a frame, or entered one, unseen. A
// leak costs precision, so it is marked only once such stretches add up to something: when one of
// them draws a sample, or holds a multiple of kLeakSpacingNs.
Stretch endStretch(Thread& thread, Record* frame, Reading reading) {
  Record* owner = nearestClocked(frame);
  Record* position = load(thread.position);
  Record* began = position != nullptr ? nearestClocked(position) : owner;
  const uint64_t ns = advance(thread.settled_ns, reading.ns);
  if (reading.ticked || (reading.ns - ns) / kLeakSpacingNs != reading.ns / kLeakSpacingNs) {
    markLeak(began, owner);
  }
  // From one library call into the end of another is a switch of fibers, which the first has made.
  if (isLibrary(*began) && isLibrary(*frame) && frame == owner) frame = owner = began;
  ensureListed(*frame);
  return {*frame, *owner, reading.ns, ns};
}

void tellJournal(Thread& thread, const Stretch& stretch) {
  noteStretch(thread, stretch.frame, stretch.owner, stretch.end_ns, stretch.is_sample,
              stretch.stalled_ns);
}

// A frame that is off the CPU at the tick is left well after it, and few others are. The coarse
// clock lags the tick by an amount that is unknown and slowly drifts, so the least is kept.
bool isLate(uint64_t ns, uint64_t coarse_ns) {
  constexpr int64_t kLateNs = 40000, kDriftNs = 100;
  static int64_t least_lag_ns = INT64_MAX - kDriftNs;
  const auto lag_ns = static_cast<int64_t>(ns - coarse_ns);
  const int64_t known_ns = load(least_lag_ns) + kDriftNs;
  // A tick can come between the two readings.
  if (lag_ns >= 0) store(least_lag_ns, lag_ns < known_ns ? lag_ns : known_ns);
  return known_ns == INT64_MAX || lag_ns - known_ns >= kLateNs;
}

bool isKnownToWait(const Record* frame) {
  if (frame == nullptr || frame->kind != RecordKind::kLibrary) return false;
  const abi::SiteForm form = frame->code->shapes()[frame->slot].form;
  return form == abi::SiteForm::kLockSite || form == abi::SiteForm::kWaitSite;
}

// Whether the tick fell in a sleep, given that there has been one since the last.
bool hasSleptIn(const Thread& thread, const Record& frame, uint64_t waiting, bool is_late) {
  // A thread that has woken may get its CPU at the tick, and so not be late.
  if (!is_late) return &frame == thread.waiter && waiting >= process->tick_ns / 4;
  return isLibrary(frame) && (isKnownToWait(&frame) || !isKnownToWait(thread.waiter) ||
                              waiting >= 2 * process->tick_ns);
}

// In mode `light` the one pool holds all of a thread's time. On a busy machine, a thread that
// sleeps is run just after a tick, and is seldom running at one. Its sleep would then draw the
// samples, and its CPU time with them. So waiting is kept out of the pool, and a tick during a
// sleep is no sample of it.
void divideLightStretch(Thread& thread, Stretch& stretch, uint64_t coarse_ns) {
  const uint64_t period = process->tick_ns;
  const uint64_t ticks =
      period != 0 && hasTicks() ? (advance(thread.coarse_ns, coarse_ns) + period / 2) / period : 0;
  const uint64_t spanned = ticks != 0 ? (ticks - 1) * period : 0;
  stretch.is_sample = ticks != 0;
  stretch.stalled_ns = spanned < stretch.ns ? spanned : stretch.ns;
  uint64_t waiting = readWaiting(thread, stretch.end_ns), pool_ns = stretch.ns - stretch.stalled_ns;
  const bool slept = waiting >= kNoticeableWaitNs &&
                     (&thread != this_thread.thread || advance(thread.sleeps, countSleeps()) != 0);
  const bool is_late = ticks != 0 && (isLate(stretch.end_ns, coarse_ns) || spanned != 0);
  const bool sleeps_here =
      slept && ticks != 0 && hasSleptIn(thread, stretch.frame, waiting, is_late);
  if (sleeps_here) thread.waiter = &stretch.frame;
  addFigure(stretch.frame, kStalledNs, stretch.stalled_ns);
  takeWaiting(waiting, stretch.stalled_ns, stretch.frame, kOffCpuNs);

  if (waiting > pool_ns) waiting = pool_ns;
  if (Record* waiter = slept ? thread.waiter : is_late ? &stretch.frame : nullptr) {
    addFigure(*waiter, slept ? kClockedNs : kStalledNs, waiting);
    addFigure(*waiter, kOffCpuNs, waiting);
    pool_ns -= waiting;
  } else if (waiting >= kNoticeableWaitNs / 10) {
    addFigure(stretch.owner, kSharedOffCpuNs, waiting);
  }
  addFigure(stretch.owner, kClockedNs, pool_ns);
  if (ticks == 0) return;
  if (sleeps_here || &stretch.frame == &stretch.owner)
    return addFigure(stretch.frame, kOwnTicks, 1);
  addFigure(stretch.frame, kTicks, 1);
  addFigure(stretch.owner, kLentTicks, 1);
}

bool noticeStoppedTick() {
  if (!dropTickWordIfDead()) return false;
  report(kTickStopped);
  return true;
}

// In a new time namespace or a restored checkpoint, the clock can jump either way. The thread's CPU
// clock does not, so that says how long the jump really took, and the clock is set to match.
uint64_t undoJump(const Thread& thread) {
  const uint64_t cpu_ns = cpuTime(thread.tid);
  const uint64_t by_cpu =
      thread.cpu_read_ns +
      (cpu_ns > thread.cpu_ns && cpu_ns != kNoCpuTime ? cpu_ns - thread.cpu_ns : 0);
  const uint64_t ns = by_cpu > thread.settled_ns ? by_cpu : thread.settled_ns;
  setClock(ns);
  return ns;
}

}  // namespace

// A jump forwards looks like a long wait, but for the tick word, which changes once more and dies.
Reading readClock(const Thread& thread) {
  const uint64_t settled_ns = load(thread.settled_ns);
  const Reading reading = {hasTicked(thread), now()};
  const int64_t elapsed_ns = reading.ns - settled_ns;
  const bool went_back = elapsed_ns < -kSkewBetweenCoresNs;
  const bool is_silent =
      reading.ns - load(thread.coarse_ns) >= kSuspiciousSilence * process->tick_ns;
  const bool has_stopped = (went_back || is_silent) && noticeStoppedTick();
  if (went_back || (has_stopped && reading.ticked)) return {hasTicked(thread), undoJump(thread)};
  return reading;
}

void startTiming(Thread& thread) {
  if (process->generation > 1) noticeStoppedTick();
  const Tick tick = readTick();
  thread.head->tick = tick_word;
  thread.tick = tick.word;
  thread.coarse_ns = tick.coarse_ns;
  thread.sleeps = thread.samples = thread.readings = 0;
  thread.waiter = nullptr;
  // Children of one fork would otherwise all begin their first burst at the same check.
  light_thread.has_block = false;
  light_thread.words.countdown = 0;
  takeYardstick(thread);
  thread.cpu_ns = cpuTime(thread.tid);
  thread.started_ns = thread.cpu_read_ns = thread.settled_ns = now();
}

void charge(Thread& thread, Record& frame, Reading reading, bool begins_chosen_call) {
  thread.readings++;
  Stretch stretch = endStretch(thread, &frame, reading);
  if (reading.ticked) {
    const Tick tick = readTick();
    thread.tick = tick.word;
    thread.head->tick = tick_word;
    takeSample(thread, stretch, tick.coarse_ns);
  }
  addFigure(stretch.owner, kClockedNs, stretch.ns - stretch.stalled_ns);
  Journal* const journal = thread.journal;
  if (reading.ticked || isLong(thread, stretch) ||
      (journal != nullptr && journalWantsCpuTime(thread, reading.ns, begins_chosen_call))) {
    if (journal == nullptr || mayHaveLeftCpu(*journal, reading.ns)) {
      chargeWaiting(thread, stretch);
    } else if (reading.ticked) {
      // What interrupts or a hypervisor took since the last tick is not this one call's.
      chargeWaiting(thread, stretch);
      store(journal->unnoted_off_cpu_ns, 0);
    }
  }
  if (journal != nullptr) tellJournal(thread, stretch);
  if (!reading.ticked) return;

  clockAgainIfLong(stretch.frame, reading.ns, stretch.stalled_ns);
  if (settings.live) readName(thread);
  if (++thread.samples % kSamplesPerYardstick == 0) takeYardstick(thread);
}

void chargeSample(Thread& thread, Record& frame, Reading reading) {
  Stretch stretch = endStretch(thread, &frame, reading);
  const Tick tick = readTick();
  thread.tick = tick.word;
  thread.head->tick = tick_word;
  divideLightStretch(thread, stretch, tick.coarse_ns);
  if (thread.journal != nullptr) tellJournal(thread, stretch);
  thread.position = &frame;
  if (settings.live) readName(thread);
}

void settle(Thread& thread, bool can_wait) {
  const Reading reading = readClock(thread);
  Record* position = load(thread.position);
  if (position == nullptr) {
    advance(thread.settled_ns, reading.ns);
    readWaiting(thread, reading.ns);
    return;
  }
  // If the thread has missed a tick, it has had no event since. Otherwise nobody knows where it is.
  Record* busy = reading.ticked ? findBusyFrame(load(thread.head->cursor)) : nullptr;
  if (busy != nullptr && busy->profile != thread.profile) busy = nullptr;
  Record* light = busy == nullptr && reading.ticked ? findSilentThread(thread) : nullptr;
  if (can_wait && light != nullptr && light->kind == RecordKind::kRoot) return;
  Stretch stretch = endStretch(thread,
                               busy != nullptr    ? busy
                               : light != nullptr ? light
                                                  : position,
                               reading);
  if (light != nullptr) {
    divideLightStretch(thread, stretch, readTick().coarse_ns);
  } else if (busy == nullptr && load(thread.light) != nullptr && position->clocked == 0) {
    divideLightStretch(thread, stretch, /*coarse_ns=*/load(thread.coarse_ns));
  } else {
    if (busy != nullptr) takeSample(thread, stretch, readTick().coarse_ns);
    addFigure(stretch.owner, kClockedNs, stretch.ns - stretch.stalled_ns);
    chargeWaiting(thread, stretch);
    noteOpenCalls(stretch.frame, reading.ns, stretch.stalled_ns);
  }
  if (Journal* journal = load(thread.journal)) {
    if (&thread == this_thread.thread) tellJournal(thread, stretch);
    store(journal->found_in, &stretch.frame);
    store(journal->found_ns, reading.ns);
  }
}

void suspendFastPaths(Thread& thread) {
  static const uint64_t no_tick = kNoTick;
  noticeStoppedTick();  // The next tick must come, or the thread would stay slow.
  if (!hasTicks()) feignTick();
  store(thread.head->tick, hasTicks() ? &no_tick : load(tick_word));
}

}  // namespace pathprof::rt
