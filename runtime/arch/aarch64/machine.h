// What ../machine.h lists, for AArch64. It needs no more than Armv8.0: the instructions for pointer
// authentication and branch targets are hints, which older processors pass over.
#pragma once

#include <linux/audit.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/auxv.h>

#include "runtime/arch/aarch64/split_increment.h"
#include "runtime/arch/aarch64/vector_registers.h"

namespace pathprof::rt {

// The kernel is built for 4, 16 or 64 KiB. What suits the largest suits all.
inline size_t page_size = size_t{64} << 10;
inline unsigned long capabilities;

inline void learnProcessor(unsigned long (*getauxval)(unsigned long)) {
  constexpr unsigned kSveBit = 22, kSmeBit = 23;
  page_size = getauxval(AT_PAGESZ);
  capabilities = getauxval(AT_HWCAP);
  has_sve = (capabilities >> kSveBit & 1) != 0;
  has_sme = (getauxval(AT_HWCAP2) >> kSmeBit & 1) != 0;
}

inline size_t pageSize() { return page_size; }

inline constexpr char kVdsoClock[] = "__kernel_clock_gettime";
inline constexpr char kVdsoClockPeriod[] = "__kernel_clock_getres";
inline constexpr uint32_t kAuditArchitecture = AUDIT_ARCH_AARCH64;
inline constexpr long kForkCall = INT64_MAX;  // There is only clone.
inline constexpr bool kSystemCallsKeepVectors = false;

inline long rawSyscall(long number, long a, long b, long c, long d, long e, long f) {
  const auto call = [&] {
    register long x0 asm("x0") = a;
    register long x1 asm("x1") = b;
    register long x2 asm("x2") = c;
    register long x3 asm("x3") = d;
    register long x4 asm("x4") = e;
    register long x5 asm("x5") = f;
    register long x8 asm("x8") = number;
    asm volatile("svc #0"
                 : "+r"(x0)
                 : "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5), "r"(x8)
                 : "memory");
    a = x0;
  };
  wouldSystemCallLoseVectors() ? keepingVectorRegisters(call) : call();
  return a;
}

inline char* threadPointer() {
  char* pointer;
  asm volatile("mrs %0, tpidr_el0" : "=r"(pointer));
  return pointer;
}

inline void ensureThreadPointer(uintptr_t (&block)[8]) {
  if (threadPointer() == nullptr) asm volatile("msr tpidr_el0, %0" : : "r"(block) : "memory");
}

inline void addTo(uint64_t& counter, uint64_t amount) {
  __atomic_fetch_add(&counter, amount, __ATOMIC_RELAXED);
}

inline void increment(uint64_t& counter) { addTo(counter, 1); }

inline void prefetch(const void* address) { __builtin_prefetch(address); }

// The runtime is compiled with -fno-builtin, so these loops do not become calls.
[[gnu::noinline]] inline void copyBytes(void* to, const void* from, size_t size) {
  auto* target = static_cast<char*>(to);
  const auto* source = static_cast<const char*>(from);
  for (; size >= 16; size -= 16, target += 16, source += 16) __builtin_memcpy(target, source, 16);
  while (size-- != 0) *target++ = *source++;
}

[[gnu::noinline]] inline void clearBytes(void* to, size_t size) {
  auto* target = static_cast<char*>(to);
  for (; size >= 16; size -= 16, target += 16) __builtin_memset(target, 0, 16);
  while (size-- != 0) *target++ = 0;
}

// Loads that depend on one another, half of a constant, a test, an increment and a store.
inline constexpr uint64_t kYardstickRounds = 128;
inline constexpr uint64_t kYardstickInstructions = kYardstickRounds * (4 * 13 + 2);

inline void runYardstick(uintptr_t (&memory)[16]) {
  memory[0] = reinterpret_cast<uintptr_t>(memory);
  uint64_t rounds = kYardstickRounds;
  asm volatile(
      ".p2align 4\n1:\n.irp n, 1, 2, 3, 4\n"
      "ldr x9, [%1]\nldr x10, [x9]\nldr x11, [x9]\nmov x12, #1\nmovk x12, #1, lsl 16\n"
      "cmp x10, x11\nb.ne 2f\n"
      "ldr x11, [x10, #8*\\n]\nadd x11, x11, #1\nstr x11, [x10, #8*\\n]\n"
      "add x9, x10, #8*\\n\nstr x9, [%1, #64+8*\\n]\nldr x9, [x10, #120]\n"
      ".endr\nsubs %0, %0, #1\nb.ne 1b\n2:"
      : "+&r"(rounds)
      : "r"(memory)
      : "x9", "x10", "x11", "x12", "memory", "cc");
}

inline uintptr_t resolveIfunc(uintptr_t resolver) {
  return reinterpret_cast<uintptr_t (*)(unsigned long)>(resolver)(capabilities);
}

// __builtin_dwarf_cfa gives the frame pointer here, whose place differs between functions.
#define PATHPROF_CALLER_STACK reinterpret_cast<uintptr_t>(__builtin_sponentry())

// Unwinders know it by these very instructions and by its lack of an unwind table, also for the
// instruction before. It is reached by a return, so it needs no landing pad.
#define PATHPROF_SIGNAL_RETURN(name)                              \
  asm(".text\n.p2align 2\nnop\n.type " #name ",@function\n" #name \
      ": mov x8, #139\nsvc #0\n"                                  \
      ".size " #name ", . - " #name);                             \
  extern "C" [[gnu::visibility("hidden")]] void name()

inline bool isSignalReturn(const char* code) {
  uint64_t instructions = 0;
  __builtin_memcpy(&instructions, code, sizeof instructions);
  return instructions == 0xd4000001'd2801168;
}

// sp, pc, x29, x30, and x15, in which the stub is passed x30.
inline constexpr uint8_t kFollowedCount = 5;
inline constexpr uint8_t kFollowedRegisters[kFollowedCount] = {31, 32, 29, 30, 15};
inline constexpr int32_t kSavedBySignal[kFollowedCount] = {
    offsetof(SignalFrame, stack_pointer), offsetof(SignalFrame, instruction),
    offsetof(SignalFrame, registers[29]), offsetof(SignalFrame, registers[30]),
    offsetof(SignalFrame, registers[15])};

[[gnu::always_inline]] inline void captureRegisters(uintptr_t* values) {
  asm volatile("mov x16, sp\nadr x17, .\nstp x16, x17, [%0]\nstp x29, x30, [%0, #16]"
               :
               : "r"(values)
               : "x16", "x17", "memory");
}

// The hint is xpaclri.
inline uintptr_t plainReturnAddress(uintptr_t address) {
  register uintptr_t x30 asm("x30") = address;
  asm("hint #7" : "+r"(x30));
  return x30;
}

// The hint is bti c.
[[gnu::naked]] inline void callOnStack(void* /*argument*/, void (* /*function*/)(void*),
                                       char* /*top*/) {
  asm("hint #34\nstp x29, x30, [sp, #-16]!\n"
      ".cfi_def_cfa_offset 16\n.cfi_offset x29, -16\n.cfi_offset x30, -8\n"
      "mov x29, sp\n.cfi_def_cfa_register x29\n"
      "mov sp, x2\n"
      "blr x1\n"
      "mov sp, x29\n"
      "ldp x29, x30, [sp], #16\n.cfi_def_cfa sp, 0\n.cfi_restore x29\n.cfi_restore x30\n"
      "ret");
}

}  // namespace pathprof::rt
