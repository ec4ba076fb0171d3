// What ../machine.h lists, for x86-64.
#pragma once

#include <asm/prctl.h>
#include <cpuid.h>
#include <linux/audit.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/syscall.h>

namespace pathprof::rt {

inline void learnProcessor(unsigned long (* /*getauxval*/)(unsigned long)) {}

inline size_t pageSize() { return 4096; }

inline constexpr char kVdsoClock[] = "__vdso_clock_gettime";
inline constexpr char kVdsoClockPeriod[] = "__vdso_clock_getres";
inline constexpr uint32_t kAuditArchitecture = AUDIT_ARCH_X86_64;
inline constexpr long kForkCall = SYS_fork;
inline constexpr bool kSystemCallsKeepVectors = true;

inline long rawSyscall(long number, long a, long b, long c, long d, long e, long f) {
  register long r10 asm("r10") = d;
  register long r8 asm("r8") = e;
  register long r9 asm("r9") = f;
  asm volatile("syscall"
               : "+a"(number)
               : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
               : "rcx", "r11", "memory");
  return number;
}

inline char* threadPointer() {
  char* pointer;
  asm("mov %%fs:0, %0" : "=r"(pointer));
  return pointer;
}

inline void ensureThreadPointer(uintptr_t (&block)[8]) {
  long pointer = 1;
  rawSyscall(SYS_arch_prctl, ARCH_GET_FS, reinterpret_cast<long>(&pointer), 0, 0, 0, 0);
  if (pointer != 0) return;
  block[0] = block[1] = reinterpret_cast<uintptr_t>(block);
  rawSyscall(SYS_arch_prctl, ARCH_SET_FS, reinterpret_cast<long>(block), 0, 0, 0, 0);
}

inline void increment(uint64_t& counter) { asm("incq %0" : "+m"(counter)); }

// Without vector registers, the compiler drops __builtin_prefetch.
inline void prefetch(const void* address) { asm volatile("prefetcht0 (%0)" : : "r"(address)); }

inline void addTo(uint64_t& counter, uint64_t amount) {
  asm("addq %1, %0" : "+m"(counter) : "er"(amount));
}

inline void copyBytes(void* to, const void* from, size_t size) {
  asm volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(size) : : "memory");
}

inline void clearBytes(void* to, size_t size) {
  asm volatile("rep stosb" : "+D"(to), "+c"(size) : "a"(0) : "memory");
}

// Loads that depend on one another, a test, a store and an increment.
inline constexpr uint64_t kYardstickRounds = 128;
inline constexpr uint64_t kYardstickInstructions = kYardstickRounds * (4 * 8 + 2);

inline void runYardstick(uintptr_t (&memory)[16]) {
  memory[0] = reinterpret_cast<uintptr_t>(memory);
  uint64_t rounds = kYardstickRounds;
  asm volatile(
      ".p2align 4\n1:\n.irp n, 1, 2, 3, 4\n"
      "mov (%1), %%rax\nmov (%%rax), %%rdx\ncmp %%rdx, (%%rax)\njne 2f\n"
      "addq $1, 8*\\n(%%rdx)\nlea 8*\\n(%%rdx), %%rax\nmov %%rax, 64+8*\\n(%1)\nmov 120(%%rdx), "
      "%%rax\n"
      ".endr\ndec %0\njnz 1b\n2:"
      : "+r"(rounds)
      : "r"(memory)
      : "rax", "rdx", "memory", "cc");
}

// Asking the processor is slow in a virtual machine, so this asks once.
inline bool hasXsave() {
  static int known;
  if (__atomic_load_n(&known, __ATOMIC_RELAXED) == 0) {
    unsigned a, b, c, d;
    __cpuid(1, a, b, c, d);
    __atomic_store_n(&known, (c & bit_OSXSAVE) != 0 ? 1 : -1, __ATOMIC_RELAXED);
  }
  return __atomic_load_n(&known, __ATOMIC_RELAXED) > 0;
}

template <typename Work>
[[gnu::noinline]] void keepingVectorRegisters(Work work) {
  constexpr unsigned kUpToAvx512 = 0xe7;
  constexpr size_t kLegacySize = 512;
  alignas(64) char area[2688];
  if (hasXsave()) {
    clearBytes(area + kLegacySize, 64);
    asm volatile("xsave64 %0" : "+m"(area) : "a"(kUpToAvx512), "d"(0) : "memory");
    work();
    asm volatile("xrstor64 %0" : : "m"(area), "a"(kUpToAvx512), "d"(0) : "memory");
  } else {
    asm volatile("fxsave64 %0" : "=m"(area) : : "memory");
    work();
    asm volatile("fxrstor64 %0" : : "m"(area) : "memory");
  }
}

inline uintptr_t resolveIfunc(uintptr_t resolver) {
  return reinterpret_cast<uintptr_t (*)()>(resolver)();
}

#define PATHPROF_CALLER_STACK reinterpret_cast<uintptr_t>(__builtin_dwarf_cfa())

// Unwinders know it by these very instructions and by its lack of an unwind table, also for the
// byte before. gdb wants "sigaction" in the name.
#define PATHPROF_SIGNAL_RETURN(name)                  \
  asm(".text\nnop\n.type " #name ",@function\n" #name \
      ": movq $15, %rax\nsyscall\n"                   \
      ".size " #name ", . - " #name);                 \
  extern "C" [[gnu::visibility("hidden")]] void name()

inline bool isSignalReturn(const char* code) {
  constexpr char kBytes[] = "\x48\xc7\xc0\x0f\x00\x00\x00\x0f\x05";
  for (size_t i = 0; i < sizeof kBytes - 1; i++) {
    if (code[i] != kBytes[i]) return false;
  }
  return true;
}

// rsp, rip, rbp and rbx.
inline constexpr uint8_t kFollowedCount = 4;
inline constexpr uint8_t kFollowedRegisters[kFollowedCount] = {7, 16, 6, 3};
inline constexpr int32_t kSavedBySignal[kFollowedCount] = {160, 168, 120, 128};

[[gnu::always_inline]] inline void captureRegisters(uintptr_t* values) {
  asm volatile(
      "mov %%rsp, (%0)\nlea (%%rip), %%rax\nmov %%rax, 8(%0)\nmov %%rbp, 16(%0)\nmov %%rbx, 24(%0)"
      :
      : "D"(values)
      : "rax", "memory");
}

inline uintptr_t plainReturnAddress(uintptr_t address) { return address; }

[[gnu::naked]] inline void callOnStack(void* /*argument*/, void (* /*function*/)(void*),
                                       char* /*top*/) {
  asm("push %rbp\n.cfi_def_cfa_offset 16\n.cfi_offset %rbp, -16\n"
      "mov %rsp, %rbp\n.cfi_def_cfa_register %rbp\n"
      "mov %rdx, %rsp\n"
      "call *%rsi\n"
      "leave\n.cfi_def_cfa %rsp, 8\n"
      "ret");
}

inline constexpr bool kSignalsSplitIncrements = false;

struct SplitIncrement {
  SplitIncrement(uintptr_t /*stack*/, bool (* /*is_readable*/)(const void*)) {}
  void restart() const {}

  uintptr_t counter = 0;
};

}  // namespace pathprof::rt
