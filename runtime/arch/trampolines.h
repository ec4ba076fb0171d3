// The assembly through which instrumented code reaches the stub.
//
// A C call would make the caller save its registers, and a leaf set up a frame, even where the call
// never runs. So these have a convention of their own, which each processor's folder describes. It
// has a cheaper form for use beside a call of the program's own, where there is a frame anyway.
//
//   PATHPROF_TRAMPOLINE(name, function)              Defines `name`, which calls the C function.
//   PATHPROF_TRAMPOLINE_BESIDE_CALL(name, function)
//
// The rest define a fast path, which goes on to the trampoline `slow` with the arguments that it
// got. The last three are used beside a call.
//
//   PATHPROF_COUNT_KEYED    (KeyedEntry, key)   Counts the key if the entry or its first child has
//   it. PATHPROF_FIND_COUNTERS  (Unit)              Gives counters that have kPolledTag, until a
//   tick. PATHPROF_POLL           (LightUnit, target) A whole poll, for code where size matters
//   more. PATHPROF_ENTER_LIBRARY  (Site) PATHPROF_LEAVE_LIBRARY  (Site) PATHPROF_ENTER_TARGET
//   (Site, address)
#pragma once

#include "runtime/abi/abi.h"
#include "runtime/abi/light.h"

#define PATHPROF_ASM_FUNCTION(name, body)                                                          \
  asm(".section .text." name ",\"ax\"\n.p2align 4\n.globl " name "\n.hidden " name "\n.type " name \
      ",@function\n" name ":\n.cfi_startproc\n" body ".cfi_endproc\n.size " name ", . - " name     \
      "\n")

#if defined(__x86_64__)
#include "runtime/arch/x86_64/trampolines.h"
#else
#include "runtime/arch/aarch64/trampolines.h"
#endif

namespace pathprof::abi {

static_assert(offsetof(KeyedEntry, count) == 8 && offsetof(KeyedEntry, children) == 16);
static_assert(offsetof(Frame, busy) == 6 && offsetof(Frame, calls) == 8);
static_assert(offsetof(LibraryFrame, thread) == 24 && offsetof(ThreadHead, tick) == 8);
static_assert(offsetof(Site, library) == 8 && offsetof(Target, site) == 8);
static_assert(offsetof(Target, address) == 24 && offsetof(Target, count) == 32);
static_assert(offsetof(ThreadHead, polled_word) == 16 && offsetof(ThreadHead, polled_tick) == 24);
static_assert(offsetof(Unit, counters_offset) == 8 && kPolledTag == 2 && kCountersTag == 1);
static_assert(offsetof(IndirectSite, latest) == 16);
static_assert(kTargetSpread == 0x61c88647 && kTargetShift == 27);

}  // namespace pathprof::abi
