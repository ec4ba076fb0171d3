// Reads a file's unwind table (.eh_frame), as the DWARF standard and the Linux Standard Base lay it
// out. libgcc's reader may take a lock or call malloc, and a C program does not have it.
#pragma once

#include <stdint.h>

#include "runtime/abi/light.h"
#include "runtime/arch/machine.h"

namespace pathprof::rt {

// How to find one of the caller's values.
struct Rule {
  enum class Kind : uint8_t {
    kSame,
    kUndefined,
    kUnknown,  // The table says it in a way that is not understood here.
    kSum,      // `base` plus `offset`.
    kStored,   // At that address.
  };

  // As `base`, which is otherwise a place in kFollowedRegisters.
  static constexpr uint8_t kFrameAddress = kFollowedCount;

  Kind kind;
  uint8_t base;
  int32_t offset;
};

struct Rules {
  Rule frame_address;
  Rule registers[kFollowedCount];
};

// What the table says of one address.
struct FrameRules {
  uintptr_t function;
  Rules rules;
  bool is_signal_frame;  // Its caller was interrupted, and made no call.

  // In code of mode `light`: the function's mark, and the last slot before the address.
  const abi::BodyMark* mark;
  uint32_t slot;
};

// These may use vector registers. The first returns false if no table covers `address`.
bool findFrameRules(uintptr_t address, FrameRules& found);
bool hasBodyMark(uintptr_t function);

}  // namespace pathprof::rt
