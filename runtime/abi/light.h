// The contract between code of mode `light` and the runtime. It is part of abi.h, and has its
// version.
//
// Such code keeps no call tree. It only looks whether the kernel's clock has ticked, wherever time
// passes from one frame to another, and the runtime then unwinds the stack:
//
//   poll     if (*light.tick != words.stamp) light(kPoll);
//
// It counts in bursts, for which it has a second copy of itself. A burst can begin at a *check*:
//
//   entry    if (*light.tick != words.stamp || --words.countdown < 0) burst = light(kEnter);
//   a loop   if (--burst <= 0 && !goesOn(burst)) burst = light(kLoop);
//
// A positive `burst` is the number of trips until the next check, and the fast copy runs. A
// negative one is a burst, and the copy that counts runs.
//
// `words` is at `light.words_offset` from the thread pointer. Until the runtime has set that, it is
// 0, where the thread's control block holds an even address, and `tick` leads to an odd number. So
// every poll fails, and nothing is written there.
//
// Code says where it is by rules in its unwind table, which cost no instruction. They are for a
// register that no call preserves, and are at once withdrawn, so other unwinders see no change. A
// function begins with a BodyMark, as a DW_CFA_val_expression. Before each call and each poll comes
// the number of a slot, as a DW_CFA_val_offset.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "runtime/abi/abi.h"

namespace pathprof::abi {

// What each thread has in its own storage.
struct LightWords {
  uint32_t stamp;     // The low half of the last tick that it has seen.
  int32_t countdown;  // How many checks are still to be passed over.

  // A tail call takes its caller off the stack. It is made as an ordinary call while the stack
  // pointer is less than kTailWindow above this, so a long chain of them still runs in bounded
  // space.
  uintptr_t tail_floor;
};

inline constexpr uintptr_t kTailWindow = uintptr_t{32} << 10;

// The trips from one check of a loop to the next. A burst has those that are left in its low bits.
inline constexpr int64_t kTrips = 256;
inline constexpr int64_t kTripsMask = 2 * kTrips - 1;

// A loop with no calls may keep its counts in registers, and add them once it is over. It then has
// no check, and one run of it could be most of what the program does. So an amount of this much is
// added as it is, by either copy, and only smaller ones are sampled.
inline constexpr int64_t kLargeAmount = 1024;

// Whether a callee polls for itself. If not, its caller polls before and after the call.
enum class Gate : uint8_t { kUnknown, kCalleePolls, kCallerPolls };

// A function that the unit calls, and that may be another unit's.
struct Import {
  uint32_t symbol;  // As SlotShape::symbol.
  Gate gate;
};

// What a unit of this mode has besides its Unit.
struct alignas(8) LightUnit {
  const uint32_t* tick;  // Written after `words_offset`, and read before it.
  intptr_t words_offset;
  Unit* unit;
  const uint32_t* bodies;  // Where each Body is, in bytes from here, and then those.
  Import* imports;
  uint32_t odd;
  uint32_t bodies_size;
  uint32_t body_count;
  uint32_t import_count;

  // As in Estimates.
  uint32_t counters;
  uint32_t tables;
  uint32_t bursts_counter;

  uint32_t known_units;  // The runtime's: how many it knew when it last set the imports' gates.

  // Set while a periodic write looks for its moment. The unit then reports each kWait.
  uint64_t is_write_due;
};

// The stub's `light` is given the LightUnit's address plus one of these, and up to three words.
enum class LightEvent : uint8_t {
  // After a frame's mark, the tick fell in that frame. After a call's, it fell in the callee, whose
  // address is given if the call is indirect.
  kPoll,

  kEnter,      // (the function or 0, its name's hash). Returns `burst`.
  kLoop,       // (how many nanoseconds more than usual a counted trip takes). Returns `burst`.
  kCount,      // (a counter, an amount, `burst`), for a negative `burst` or a large amount.
  kCountKey,   // (a KeyedTable, a key, `burst`). It does nothing unless that is negative.
  kName,       // (a function, its name's hash), for the target of a call that is no longer made.
  kSeeTarget,  // (the Gate of an indirect call, its target).

  // (the slot and the symbol of a kWaitSite), before that call. (0, 0) before a lock is taken.
  kWait,
};

inline constexpr uintptr_t kLightEventMask = 7;

// Two DWARF operations that each push a constant.
struct [[gnu::packed]] BodyMark {
  uint8_t const8u = 0x0e;
  uint64_t unit;  // Its id.
  uint8_t const4u = 0x0c;
  uint32_t body;
};

inline constexpr uint8_t kMarkRegister = 11;

static_assert(offsetof(LightUnit, tick) == 0 && offsetof(LightUnit, words_offset) == 8);
static_assert(sizeof(LightUnit) == 80 && sizeof(Import) == 8 && sizeof(BodyMark) == 14);

}  // namespace pathprof::abi
