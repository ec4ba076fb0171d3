#include "runtime/system/clock.h"

#include <elf.h>
#include <sys/resource.h>
#include <time.h>

#include "runtime/base/lock_free.h"
#include "runtime/system/dynamic_symbols.h"
#include "runtime/system/libc.h"
#include "runtime/system/system.h"

namespace pathprof::rt {
namespace {

// It is odd, and so unlike any stamp that was taken from the kernel's word.
uint64_t still_word = 3;
int (*vdso_clock)(clockid_t, timespec*);
uint64_t shift_ns;
clockid_t main_clock = CLOCK_MONOTONIC;

uint64_t nanoseconds(const timespec& time) { return time.tv_sec * 1000000000ULL + time.tv_nsec; }

uint64_t read(clockid_t clock) {
  timespec time = {};
  if (vdso_clock == nullptr) {
    sys(SYS_clock_gettime, clock, &time);
  } else if (!kSystemCallsKeepVectors && clockNeedsSystemCall()) {
    keepingVectorRegisters([&] { vdso_clock(clock, &time); });
  } else {
    vdso_clock(clock, &time);
  }
  return nanoseconds(time);
}

// x86-64's counters have 64 bits, and Arm's have 56 or more.
bool isCounterMask(uint64_t word) { return word >> 55 != 0 && (word & (word + 1)) == 0; }

// The kernel's record for the vDSO is private, but since Linux 5.3 it has had this shape, on a
// 64-byte boundary: the sequence count, a few words of which one is the counter's mask, and at word
// 4 or 5 a {seconds, nanoseconds} pair for each clock.
bool isClockRecord(const uint64_t* words) {
  for (unsigned first = 4; first <= 5; first++) {
    if (!isCounterMask(load(words[first - 2]))) continue;
    const uint64_t* pair = words + first + size_t{2} * CLOCK_MONOTONIC_COARSE;
    for (unsigned attempt = 0; attempt < 3; attempt++) {
      if (load(pair[0]) * 1000000000 + load(pair[1]) == read(CLOCK_MONOTONIC_COARSE)) return true;
    }
  }
  return false;
}

const uint64_t* findTickWord() {
  constexpr size_t kPagesBelowVdso = 8;
  constexpr size_t kBytesSearched = 512;
  if (vdso_clock == nullptr) return nullptr;
  const uintptr_t vdso = libc.getauxval(AT_SYSINFO_EHDR);
  for (uintptr_t page = vdso - pageSize(); page >= vdso - kPagesBelowVdso * pageSize();
       page -= pageSize()) {
    // Some of these pages raise SIGBUS.
    if (!isReadable(reinterpret_cast<const void*>(page))) continue;
    for (uintptr_t at = page; at < page + kBytesSearched; at += 64) {
      const auto* words = reinterpret_cast<const uint64_t*>(at);
      if (isClockRecord(words)) return words;
    }
  }
  return nullptr;
}

}  // namespace

const uint64_t* tick_word = &still_word;

uint64_t startClock() {
  vdso_clock = reinterpret_cast<decltype(vdso_clock)>(findInVdso(kVdsoClock));
  const uint64_t* word = findTickWord();
  timespec period = {};
  const auto get_period = reinterpret_cast<decltype(vdso_clock)>(findInVdso(kVdsoClockPeriod));
  if (word == nullptr || get_period == nullptr || get_period(CLOCK_MONOTONIC_COARSE, &period) != 0)
    return 0;
  tick_word = word;
  return nanoseconds(period);
}

bool hasTicks() { return load(tick_word) != &still_word; }

bool dropTickWordIfDead() {
  if (!hasTicks() || isClockRecord(load(tick_word))) return false;
  store(tick_word, &still_word);
  return true;
}

void feignTick() { fetchAdd(still_word, 2); }

uint64_t now() { return read(load(main_clock)) + load(shift_ns); }

void setClock(uint64_t ns) { store(shift_ns, ns - read(load(main_clock))); }

bool clockNeedsSystemCall() {
  // The tick word's upper half is the kind of counter that the vDSO reads, and is 0 for none.
  return !hasTicks() || load(*tick_word) >> 32 == 0;
}

void useCoarseClock() { store(main_clock, CLOCK_MONOTONIC_COARSE); }

uint64_t unixTime() {
  return read(load(main_clock) == CLOCK_MONOTONIC ? CLOCK_REALTIME : CLOCK_REALTIME_COARSE);
}

uint64_t cpuTime(uint32_t tid) {
  constexpr uint32_t kThreadSchedulerClock = 6;
  timespec time = {};
  const auto clock = static_cast<clockid_t>(~tid << 3 | kThreadSchedulerClock);
  if (tid == 0 || sys(SYS_clock_gettime, clock, &time) == -kForbidden) return kNoCpuTime;
  return nanoseconds(time);
}

uint64_t countSleeps() {
  rusage usage;
  return sys(SYS_getrusage, RUSAGE_THREAD, &usage) == 0 ? usage.ru_nvcsw : 0;
}

uint64_t countSwitches() {
  rusage usage;
  return sys(SYS_getrusage, RUSAGE_THREAD, &usage) == 0 ? usage.ru_nvcsw + usage.ru_nivcsw
                                                        : kNoSwitches;
}

Tick readTick() {
  // The coarse clock waits for an update to end, so a word that is the same on both sides of it is
  // not one from the middle of an update.
  for (;;) {
    const Tick tick = {load(*tick_word), read(CLOCK_MONOTONIC_COARSE) + load(shift_ns)};
    if (tick.word == load(*tick_word)) return tick;
  }
}

uint64_t measureClockCost() {
  constexpr unsigned kReadings = 8;
  uint64_t least = ~uint64_t{0};
  for (unsigned round = 0; round < 3; round++) {
    const uint64_t start = now();
    uint64_t end = start;
    for (unsigned i = 0; i < kReadings; i++) end = now();
    if (end - start < least) least = end - start;
  }
  return least / kReadings;
}

// The better of two runs, since the first fills the caches and either may be interrupted.
uint64_t measureYardstick(uint64_t clock_cost_ns) {
  uintptr_t memory[16];
  const uint64_t start = now();
  runYardstick(memory);
  const uint64_t middle = now();
  runYardstick(memory);
  const uint64_t first = middle - start, second = now() - middle;
  const uint64_t least = first < second ? first : second;
  return least > clock_cost_ns ? least - clock_cost_ns : 0;
}

}  // namespace pathprof::rt
