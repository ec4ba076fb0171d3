// Programs that are only calls and the time between them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "test/unit/runtime/record/fake_machine.h"

namespace pathprof::fake {

struct Step {
  enum Kind : uint8_t {
    kWork,      // For about `ns`.
    kStall,     // Likewise, but for exactly that long.
    kSleep,     // Only in a library.
    kCall,      // Of the same unit's function.
    kExternal,  // By name, of a function that may be a library's.
    kIndirect,  // Of any one of `callees`.
    kInlined,
    kCatch,   // As kCall, and long jumps land here.
    kJump,    // A call of longjmp.
    kSwitch,  // A call of swapcontext: from a fiber to the scheduler, or from that to any fiber.
  };

  Kind kind = kWork;
  uint64_t ns = 0;
  std::vector<uint32_t> callees = {};
  uint32_t repeats = 1;
  uint32_t one_in = 1;  // How seldom it is taken.
};

struct Routine {
  std::string name;
  bool is_library = false;  // It has no timers, and each of its calls is a callback.
  std::vector<Step> steps = {};
};

struct Program {
  std::vector<Routine> routines;  // The first is main, whose steps are repeated to the end.
  std::vector<uint32_t> fibers = {};
};

// What a program has besides direct, indirect, inlined and library calls, and callbacks.
struct Features {
  bool recursion = false;
  bool jumps = false;
  bool fibers = false;
  bool stalls = false;
  bool sleeps = false;
};

Program randomProgram(const Features& features, Random& random);

}  // namespace pathprof::fake
