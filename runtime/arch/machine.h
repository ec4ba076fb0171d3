// All that the runtime knows about the processor. Each has a folder here, with these same names:
//
//   learnProcessor(getauxval)    Comes before all the rest.
//   pageSize()
//   rawSyscall(number, ...)      Gives a negative errno on failure, and leaves the program's alone.
//   kAuditArchitecture, kForkCall, kVdsoClock, kVdsoClockPeriod
//   threadPointer()
//   ensureThreadPointer(block)   Makes `block` the thread's, if it has none yet.
//   increment, addTo             A signal handler cannot come between their load and their store.
//   copyBytes, clearBytes        libc's use vector registers, and may be the program's own.
//   prefetch(address)
//   runYardstick(memory)         Runs kYardstickInstructions of the kinds that probes are made of.
//   keepingVectorRegisters(work)
//   kSystemCallsKeepVectors      If not, rawSyscall sees to it, but the vDSO's calls do not.
//   callOnStack(argument, function, top)   Debuggers can unwind through it, to the program's stack.
//   resolveIfunc(resolver)
//   PATHPROF_CALLER_STACK        A fixed distance from the stack pointer of the function's caller.
//   PATHPROF_SIGNAL_RETURN(name) Defines the code to which a signal handler returns.
//   isSignalReturn(code)         Whether `code`, which has 9 bytes or more, is such code.
//
// For unwinding:
//
//   kFollowedRegisters           Those by which a frame's caller can be found, as DWARF numbers
//   them. kSavedBySignal               Where they are at a signal's return, from the stack pointer.
//   captureRegisters(values)
//   plainReturnAddress(address)  Without its signature, if it has one.
//
// For a processor on which instrumented code needs several instructions to add to memory:
//
//   kSignalsSplitIncrements
//   SplitIncrement(stack, is_readable)   The one that a signal has interrupted, if there is one.
//
// The runtime is compiled to use general registers only. So the stub's trampolines save no others,
// and the few calls into libc go through keepingVectorRegisters.
#pragma once

#include <stddef.h>
#include <stdint.h>

namespace pathprof::rt {

inline constexpr size_t kSmallestPage = 4096;
inline constexpr size_t kCacheLine = 64;

// The first two places in kFollowedRegisters.
inline constexpr uint8_t kStackPointer = 0, kReturnAddress = 1;

}  // namespace pathprof::rt

#if defined(__x86_64__)
#include "runtime/arch/x86_64/machine.h"
#elif defined(__aarch64__)
#include "runtime/arch/aarch64/machine.h"
#else
#error "pathprof's runtime has no code for this processor."
#endif
