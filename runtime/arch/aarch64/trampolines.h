// The stub's assembly for AArch64: see ../trampolines.h.
//
// Arguments are in x14, x13, x12 and x11, and the result is in x14. Only x13 to x17 and the flags
// change. A linker may put a veneer on any branch between sections, so x16 and x17 carry nothing.
//
// A leaf has its own return address in x30, and saving that would give it a frame. So the caller
// copies it to x15, and the stub puts it back as it returns through x16:
//
//     mov x15, x30
//     bl  stub
//
// The caller's unwind table is then true at every instruction. Beside a call of the program's own,
// x30 has been saved already, and the `bl` stands alone.
#pragma once

#include "runtime/arch/aarch64/vector_registers.h"

static_assert(PATHPROF_VECTORS_IN_USE == 0x5645UL << 48);

// clang-format off

// A veneer comes by an indirect branch, so each begins with `bti c`.
#define PATHPROF_BESIDE_CALL(name, body) PATHPROF_ASM_FUNCTION(name, "hint #34\n" body)

// The return address gets a column of its own, as x30's is needed for what the caller had there.
#define PATHPROF_ANYWHERE(name, body) \
  PATHPROF_ASM_FUNCTION(name, ".cfi_return_column x16\n" PATHPROF_AS_ENTERED "hint #34\n" body)
#define PATHPROF_AS_ENTERED ".cfi_register x16, x30\n.cfi_register x30, x15\n"
#define PATHPROF_RETURN \
  "mov x16, x30\nmov x30, x15\n.cfi_same_value x16\nret x16\n" PATHPROF_AS_ENTERED

// `rules` say where the link registers are meanwhile. The C library may change x18, which holds the
// shadow call stack of a program that has one. For x28, see vector_registers.h.
#define PATHPROF_SAVE_AND_CALL(function, rules)                                     \
  "stp x29, x30, [sp, #-144]!\n.cfi_def_cfa_offset 144\n.cfi_offset x29, -144\n"    \
  "mov x29, sp\nstp x15, x18, [sp, #16]\n" rules                                    \
  "stp x0, x1, [sp, #32]\nstp x2, x3, [sp, #48]\nstp x4, x5, [sp, #64]\n"           \
  "stp x6, x7, [sp, #80]\nstp x8, x9, [sp, #96]\nstp x10, x11, [sp, #112]\n"        \
  "stp x12, x28, [sp, #128]\n.cfi_offset x28, -8\nmovz x28, #0x5645, lsl 48\n"      \
  "mov x0, x14\nmov x1, x13\nmov x2, x12\nmov x3, x11\n"                            \
  "bl " function "\n"                                                               \
  "mov x14, x0\n"                                                                   \
  "ldp x0, x1, [sp, #32]\nldp x2, x3, [sp, #48]\nldp x4, x5, [sp, #64]\n"           \
  "ldp x6, x7, [sp, #80]\nldp x8, x9, [sp, #96]\nldp x10, x11, [sp, #112]\n"        \
  "ldp x12, x28, [sp, #128]\n.cfi_restore x28\nldp x15, x18, [sp, #16]\n"           \
  "ldp x29, x30, [sp], #144\n.cfi_def_cfa_offset 0\n.cfi_restore x29\n"

#define PATHPROF_TRAMPOLINE(name, function)                                           \
  PATHPROF_ANYWHERE(name,                                                             \
      PATHPROF_SAVE_AND_CALL(function, ".cfi_offset x16, -136\n.cfi_offset x30, -128\n") \
      PATHPROF_AS_ENTERED PATHPROF_RETURN)

#define PATHPROF_TRAMPOLINE_BESIDE_CALL(name, function) \
  PATHPROF_BESIDE_CALL(name,                            \
      PATHPROF_SAVE_AND_CALL(function, ".cfi_offset x30, -136\n") ".cfi_restore x30\nret\n")

// As split_increment.h needs it. It changes x17.
#define PATHPROF_INCREMENT(place) "ldr x17, " place "\nadd x17, x17, #1\nstr x17, " place "\n"

// A conditional branch cannot reach far, so each fast path ends in a label 9 that goes to `slow`.

#define PATHPROF_COUNT_KEYED(name, slow)                                    \
  PATHPROF_ANYWHERE(name,                                                   \
      "mov x16, x14\nldr x17, [x16]\ncmp x17, x13\nb.eq 1f\n"               \
      "ldr x16, [x14, #16]\ncbz x16, 9f\n"                                  \
      "ldr x17, [x16]\ncmp x17, x13\nb.ne 9f\n"                             \
      "1:\n" PATHPROF_INCREMENT("[x16, #8]") PATHPROF_RETURN                \
      "9: b " slow "\n")

#define PATHPROF_FIND_COUNTERS(name, slow)                                  \
  PATHPROF_ANYWHERE(name,                                                   \
      "ldr x17, [x14]\ncbz x17, 9f\n"                                       \
      "mrs x16, tpidr_el0\nldr x16, [x16, x17]\n"                           \
      "ldr x17, [x14, #8]\nldr x17, [x16, x17]\ntbz x17, #1, 9f\n"          \
      "str x17, [sp, #-16]!\n.cfi_def_cfa_offset 16\n"                      \
      "ldp x17, x16, [x16, #16]\nldr x17, [x17]\ncmp x17, x16\n"            \
      "ldr x17, [sp], #16\n.cfi_def_cfa_offset 0\nb.ne 9f\n"                \
      "sub x14, x17, #1\n" PATHPROF_RETURN                                  \
      "9: b " slow "\n")

#define PATHPROF_POLL(name, slow)                                           \
  PATHPROF_ANYWHERE(name,                                                   \
      "mrs x16, tpidr_el0\nldr x17, [x14, #8]\nldr w16, [x16, x17]\n"       \
      "ldr x17, [x14]\nldr w17, [x17]\ncmp w16, w17\nb.ne 9f\n"             \
      PATHPROF_RETURN                                                       \
      "9: b " slow "\n")

// Goes to label 9 unless the LibraryFrame in x15 has the current stamp. It changes x16 and x17.
#define PATHPROF_CHECK_STAMP                                                \
  "ldr x16, [x15, #24]\nldr x16, [x16, #8]\nldr w16, [x16]\n"               \
  "ldr w17, [x15]\ncmp w16, w17\nb.ne 9f\n"

#define PATHPROF_BEGIN_LIBRARY_CALL \
  PATHPROF_CHECK_STAMP PATHPROF_INCREMENT("[x15, #8]") "mov w17, #1\nstrb w17, [x15, #6]\n"

#define PATHPROF_ENTER_LIBRARY(name, slow)                                  \
  PATHPROF_BESIDE_CALL(name,                                                \
      "ldr x15, [x14, #8]\ncbz x15, 1f\n" PATHPROF_BEGIN_LIBRARY_CALL       \
      "1: ret\n9: b " slow "\n")

#define PATHPROF_LEAVE_LIBRARY(name, slow)                                  \
  PATHPROF_BESIDE_CALL(name,                                                \
      "ldr x15, [x14, #8]\ncbz x15, 1f\n" PATHPROF_CHECK_STAMP              \
      "strb wzr, [x15, #6]\n1: ret\n9: b " slow "\n")

// This also changes x12, in which it keeps the Target.
#define PATHPROF_ENTER_TARGET(name, slow)                                   \
  PATHPROF_BESIDE_CALL(name,                                                \
      "ldr x12, [x14]\ncbz x12, 9f\n"                                       \
      "mov w16, #0x8647\nmovk w16, #0x61c8, lsl 16\nmul x16, x16, x13\n"    \
      "ldr x17, [x12], #8\nand x16, x17, x16, lsr 27\n"                     \
      "ldr x12, [x12, x16, lsl 3]\n"                                        \
      "ldr x16, [x12, #24]\ncmp x16, x13\nb.ne 9f\n"                        \
      "ldr x15, [x12, #16]\nstr x15, [x14, #8]\ncbnz x15, 2f\n"             \
      "str x12, [x14, #16]\n"                                               \
      "1: ldr x16, [x12, #32]\n" PATHPROF_INCREMENT("[x16]")                \
      "add x14, x12, #8\nret\n"                                             \
      "2: str xzr, [x14, #16]\n" PATHPROF_BEGIN_LIBRARY_CALL "b 1b\n"       \
      "9: b " slow "\n")

// clang-format on
