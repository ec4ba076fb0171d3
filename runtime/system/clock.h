// The clocks, and the word that tells instrumented code when a sample is due.
//
// A sampling signal or thread would change what the program sees. But the kernel already publishes
// its timer tick to every process: the page behind the vDSO has a sequence count that changes with
// each one. Comparing that word costs a load, and shows in which frame the tick fell.
#pragma once

#include <stdint.h>

namespace pathprof::rt {

// Where the kernel's word cannot be found, this points to one that never changes.
extern const uint64_t* tick_word;

// Returns the tick's period, or 0 if there is no tick word.
uint64_t startClock();

uint64_t now();
uint64_t unixTime();

// The CPU time of a thread of this process, or 0 if it is gone.
uint64_t cpuTime(uint32_t tid);

struct Tick {
  uint64_t word;
  uint64_t coarse_ns;  // Moves by the period with each tick.
};
Tick readTick();

uint64_t measureClockCost();

}  // namespace pathprof::rt
