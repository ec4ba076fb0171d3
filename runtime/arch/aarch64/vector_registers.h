// Keeps the program's vector registers on AArch64, whichever kind it has in use.
//
// With SVE they are longer than 128 bits, and there are predicates. A system call clears all of
// that but the low 128 bits, and also ends SME's streaming mode, which clears the rest. A compiler
// allows for that at a call. But it takes the stub's for none, and link-time optimisation can
// vectorise code that already has probes. So the runtime saves whatever the processor has.
//
// That can take kilobytes of stack, which a signal handler may not have and does not need. So the
// stub's trampolines leave a mark in x28, which the runtime's code does not use. Elsewhere that
// holds a value of the program's, and at worst a system call saves the registers for nothing.
#pragma once

#include <stddef.h>
#include <stdint.h>

namespace pathprof::rt {

inline bool has_sve, has_sme;

#define PATHPROF_EACH_PREDICATE(code) \
  ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n" code "\n.endr\n"
#define PATHPROF_EACH_VECTOR(code) \
  PATHPROF_EACH_PREDICATE(code)    \
  ".irp n, 16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n" code "\n.endr\n"

// Without the extensions being named, code for general registers cannot have these instructions.
#define PATHPROF_VECTOR_CODE ".arch armv8-a+fp+simd+sve+sme\n"

// Stores or loads the vectors from %0 upwards, and the predicates from there downwards.
#define PATHPROF_MOVE_SCALABLE(operation)                     \
  PATHPROF_EACH_VECTOR(operation " z\\n, [%0, #\\n, mul vl]") \
  PATHPROF_EACH_PREDICATE(operation " p\\n, [%0, #-1-\\n, mul vl]")

inline bool isStreaming() {
  uint64_t control = 0;
  if (has_sme) asm volatile(PATHPROF_VECTOR_CODE "mrs %0, svcr" : "=r"(control));
  return (control & 1) != 0;
}

#define PATHPROF_VECTORS_IN_USE 0x5645000000000000

inline bool wouldSystemCallLoseVectors() {
  uint64_t mark = 0;
  asm volatile("mov %0, x28" : "=r"(mark));
  return mark == PATHPROF_VECTORS_IN_USE && (has_sve || isStreaming());
}

inline void callWithoutMark(void (*function)(void*), void* argument) {
  uint64_t mark = 0;
  asm volatile("mov %0, x28\nmov x28, xzr" : "=r"(mark));
  function(argument);
  asm volatile("mov x28, %0" : : "r"(mark));
}

[[gnu::noinline]] inline void callKeepingVectors(void (*function)(void*), void* argument) {
  const bool is_streaming = isStreaming();
  uint64_t status = 0, length = 16;
  asm volatile(PATHPROF_VECTOR_CODE "mrs %0, fpsr" : "=r"(status));
  if (is_streaming || has_sve) asm volatile(PATHPROF_VECTOR_CODE "rdvl %0, #1" : "=r"(length));
  // The 16 predicates and the first-fault register are an eighth of a vector each.
  char* const area = static_cast<char*>(__builtin_alloca(35 * length)) + 3 * length;
  if (is_streaming) {
    asm volatile(PATHPROF_VECTOR_CODE PATHPROF_MOVE_SCALABLE("str") "smstop sm"
                 :
                 : "r"(area)
                 : "memory");
    callWithoutMark(function, argument);
    asm volatile(PATHPROF_VECTOR_CODE "smstart sm\n" PATHPROF_MOVE_SCALABLE("ldr")
                 :
                 : "r"(area)
                 : "memory");
  } else if (has_sve) {
    asm volatile(PATHPROF_VECTOR_CODE PATHPROF_MOVE_SCALABLE("str")  //
                 "rdffr p0.b\nstr p0, [%0, #-17, mul vl]"
                 :
                 : "r"(area)
                 : "memory");
    callWithoutMark(function, argument);
    asm volatile(PATHPROF_VECTOR_CODE "ldr p0, [%0, #-17, mul vl]\nwrffr p0.b\n"  //
                 PATHPROF_MOVE_SCALABLE("ldr")
                 :
                 : "r"(area)
                 : "memory");
  } else {
    asm volatile(PATHPROF_VECTOR_CODE PATHPROF_EACH_VECTOR("str q\\n, [%0, #16*\\n]")
                 :
                 : "r"(area)
                 : "memory");
    callWithoutMark(function, argument);
    asm volatile(PATHPROF_VECTOR_CODE PATHPROF_EACH_VECTOR("ldr q\\n, [%0, #16*\\n]")
                 :
                 : "r"(area)
                 : "memory");
  }
  asm volatile(PATHPROF_VECTOR_CODE "msr fpsr, %0" : : "r"(status));
}

template <typename Work>
void keepingVectorRegisters(Work work) {
  callKeepingVectors([](void* erased) { (*static_cast<Work*>(erased))(); }, &work);
}

}  // namespace pathprof::rt
