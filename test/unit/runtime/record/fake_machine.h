// Stands in for runtime/system/clock.h and the kernel behind it. Time passes only when it is spent,
// so the machine knows exactly who spent it.
#pragma once

#include <cstdint>
#include <random>

namespace pathprof::fake {

inline constexpr uint64_t kMicrosecond = 1000;
inline constexpr uint64_t kMillisecond = 1000 * kMicrosecond;

// The standard's distributions differ between libraries, and a seed must give the same test in all.
class Random {
 public:
  explicit Random(uint64_t seed) : engine_(seed) {}

  uint64_t below(uint64_t limit) { return engine_() % limit; }
  bool oneIn(uint64_t many) { return many != 0 && below(many) == 0; }

  // As likely in each order of magnitude.
  uint64_t between(uint64_t least, uint64_t most);

 private:
  std::mt19937_64 engine_;
};

struct Hardware {
  uint64_t tick_ns = kMillisecond;  // 0 if there is no tick word.
  uint64_t reading_ns = 20;
  uint64_t slice_ns = 0;  // The mean CPU time between preemptions, or 0 if there are none.
};

// What one function really did.
struct Truth {
  uint64_t calls = 0;
  uint64_t wall_ns = 0;
  uint64_t cpu_ns = 0;
};

// There is one at a time.
struct Machine {
  Machine(const Hardware& hardware, uint64_t seed);

  // These give the time to `running`.
  void work(uint64_t ns);
  void sleep(uint64_t ns);

  // The clock jumps. A new time namespace also has a tick word of its own, which stands still.
  void restoreCheckpoint(int64_t jump_ns);
  void enterTimeNamespace(int64_t jump_ns);

  // The rest is for the runtime's clock.
  void pass(uint64_t ns, bool on_cpu);

  const Hardware hardware;
  Random random;
  Truth outside;
  Truth* running = &outside;
  uint64_t wall_ns = 0;
  uint64_t cpu_ns = 0;
  uint64_t readings = 0;
  uint64_t sleeps = 0;
  uint64_t switches = 0;
  uint64_t slice_left_ns = 0;
  uint64_t clock_offset_ns = 3600000 * kMillisecond;
  uint64_t tick_word = 0;
  bool is_ticking = true;
};

}  // namespace pathprof::fake
