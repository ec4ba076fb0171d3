// Keeps counts exact beside signal handlers on AArch64, at no cost to an increment.
//
// An atomic addition takes several times as long as a plain one, and Armv8.0 needs a loop for it.
// So instrumented code adds in three instructions, which are always together:
//
//     ldr x8, [x19, #24]
//     add x8, x8, #1         a handler that runs before either of these two, and adds to the same
//     str x8, [x19, #24]     counter, would have its counts overwritten
//
// Nothing has happened until the store. So the interrupted code can be sent back to the load.
#pragma once

#include <stdint.h>

namespace pathprof::rt {

inline constexpr bool kSignalsSplitIncrements = true;

// What the kernel puts on the stack for a handler, as far as it matters here.
struct SignalFrame {
  uint64_t info_and_head_of_context[39];
  uint64_t registers[31];
  uint64_t stack_pointer;
  const uint32_t* instruction;
};

class SplitIncrement {
 public:
  // `stack` is the stack pointer with which the kernel entered a handler. Only with SA_SIGINFO
  // would it have passed the context.
  SplitIncrement(uintptr_t stack, bool (*is_readable)(const void*))
      : frame_(*reinterpret_cast<SignalFrame*>(stack)) {
    const uint32_t* next = frame_.instruction;
    if (!is_readable(next - 2) || !is_readable(next)) return;
    for (start_ = next - 2; start_ != next; start_++) {
      if ((counter = counterOf(start_[0], start_[1], start_[2])) != 0) return;
    }
  }

  // Only if `counter` is the runtime's. The program's own code may have jumped into the middle.
  void restart() const { frame_.instruction = start_; }

  uintptr_t counter = 0;  // What is being added to, or 0.

 private:
  uintptr_t counterOf(uint32_t load, uint32_t sum, uint32_t store) const {
    constexpr uint32_t kIsLoad = 1U << 22, kStackPointerNumber = 31;
    const uint32_t value = store & 31, base = store >> 5 & 31;
    if (load != (store | kIsLoad) || (sum & 31) != value || base == kStackPointerNumber) return 0;
    const bool is_str = (store & 0xffc00000) == 0xf9000000;
    const bool is_stur = (store & 0xffe00c00) == 0xf8000000;
    if (is_str) return frame_.registers[base] + uint64_t{store >> 10 & 0xfff} * 8;
    return is_stur ? frame_.registers[base] + (static_cast<int32_t>(store << 11) >> 23) : 0;
  }

  SignalFrame& frame_;
  const uint32_t* start_ = nullptr;
};

}  // namespace pathprof::rt
