// The clocks, and the word that tells instrumented code when a sample is due.
//
// A sampling signal or thread would change what the program sees. But the kernel already publishes
// its timer tick to every process: the page behind the vDSO has a sequence count that changes with
// each one. Comparing that word costs a load, and shows in which frame the tick fell.
#pragma once

#include <stdint.h>

namespace pathprof::rt {

// Where the kernel's word cannot be found, this points to one of the runtime's own.
extern const uint64_t* tick_word;

// Returns the tick's period, or 0 if there is no tick word.
uint64_t startClock();

// Whether `tick_word` is the kernel's.
bool hasTicks();

// A process that enters a time namespace is given another page, whose word stands still. This looks
// for that, and returns true if it had to give up the kernel's word.
bool dropTickWordIfDead();

// Changes `tick_word`, if it is the runtime's own.
void feignTick();

uint64_t now();

// Has `now`, and the ticks' clock with it, go on from `ns`.
void setClock(uint64_t ns);

// Whether the vDSO has no counter to read, and asks the kernel.
bool clockNeedsSystemCall();

// Has `now` move only with the tick, for a process that may not read the time in any other way. It
// can step back by one tick.
void useCoarseClock();

uint64_t unixTime();

// The CPU time of a thread of this process, or 0 if it is gone, or kNoCpuTime if a seccomp filter
// forbids asking.
inline constexpr uint64_t kNoCpuTime = ~uint64_t{0};
uint64_t cpuTime(uint32_t tid);

// How often the calling thread has given up the CPU of its own accord.
uint64_t countSleeps();

// How often it has left the CPU for any reason, or kNoSwitches if a seccomp filter forbids asking.
inline constexpr uint64_t kNoSwitches = ~uint64_t{0};
uint64_t countSwitches();

struct Tick {
  uint64_t word;
  uint64_t coarse_ns;  // Moves by the period with each tick.
};
Tick readTick();

uint64_t measureClockCost();

// How long the machine takes just now for the instructions of runYardstick.
uint64_t measureYardstick(uint64_t clock_cost_ns);

}  // namespace pathprof::rt
