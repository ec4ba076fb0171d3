// The stub's assembly for x86-64: see ../trampolines.h.
//
// Arguments are in r11, r10, rax and r9, and the result is in r11. Only r10, r11 and the flags
// change, and the stack need not be aligned.
//
// A leaf may keep data below its stack pointer. So the caller first steps `skip` bytes over that,
// and the return undoes the step. Beside a call of the program's own, `skip` is 0.
#pragma once

// Says where the return address is, with `pushed` bytes on top of it.
#define PATHPROF_FRAME(skip, pushed) \
  ".cfi_def_cfa %rsp, " #skip "+8+" #pushed "\n.cfi_offset %rip, -" #skip "-8\n"

#define PATHPROF_TRAMPOLINE(name, function) PATHPROF_SAVE_AND_CALL(name, function, 128)
#define PATHPROF_TRAMPOLINE_BESIDE_CALL(name, function) PATHPROF_SAVE_AND_CALL(name, function, 0)

#define PATHPROF_SAVE_AND_CALL(name, function, skip)                                               \
  PATHPROF_ASM_FUNCTION(                                                                           \
      name,                                                                                        \
      PATHPROF_FRAME(skip, 0) "push %rbp\n" PATHPROF_FRAME(                                        \
          skip, 8) ".cfi_offset %rbp, -" #skip                                                     \
                   "-16\n"                                                                         \
                   "mov %rsp, %rbp\n.cfi_def_cfa_register %rbp\n"                                  \
                   "and $-16, %rsp\n"                                                              \
                   "push %rax\npush %rcx\npush %rdx\npush %rsi\npush %rdi\npush %r8\npush %r9\n"   \
                   "push %r9\n"                                                                    \
                   "mov %r11, %rdi\nmov %r10, %rsi\nmov %rax, %rdx\nmov %r9, %rcx\n"               \
                   "call " function                                                                \
                   "\n"                                                                            \
                   "mov %rax, %r11\n"                                                              \
                   "pop %r9\npop %r9\npop %r8\npop %rdi\npop %rsi\npop %rdx\npop %rcx\npop %rax\n" \
                   "leave\n" PATHPROF_FRAME(skip, 0) "ret $" #skip "\n")

#define PATHPROF_COUNT_KEYED(name, slow) \
  PATHPROF_ASM_FUNCTION(name, PATHPROF_FRAME(128, 0)                         \
                        "cmp (%r11), %r10\njne 1f\naddq $1, 8(%r11)\nret $128\n" \
                        "1: push %r11\n" PATHPROF_FRAME(128, 8)              \
                        "mov 16(%r11), %r11\ntest %r11, %r11\njz 2f\n"       \
                        "cmp (%r11), %r10\njne 2f\naddq $1, 8(%r11)\n"       \
                        "pop %r11\n" PATHPROF_FRAME(128, 0) "ret $128\n"     \
                        "2:\n" PATHPROF_FRAME(128, 8) "pop %r11\n" PATHPROF_FRAME(128, 0) \
                        "jmp " slow "\n")

// clang-format off
#define PATHPROF_FIND_COUNTERS(name, slow)                                             \
  PATHPROF_ASM_FUNCTION(name, PATHPROF_FRAME(128, 0)                                   \
                        "mov %r10, -8(%rsp)\nmov %r11, -16(%rsp)\n"                    \
                        "mov 8(%r11), %r10\nmov (%r11), %r11\nmov %fs:(%r11), %r11\n"  \
                        "mov (%r11,%r10), %r10\ntest $2, %r10b\njz 1f\n"               \
                        "mov %rax, -24(%rsp)\nmov 16(%r11), %rax\nmov (%rax), %rax\n"  \
                        "cmp 24(%r11), %rax\nmov -24(%rsp), %rax\njne 1f\n"            \
                        "lea -1(%r10), %r11\nret $128\n"                               \
                        "1: mov -8(%rsp), %r10\nmov -16(%rsp), %r11\njmp " slow "\n")
// clang-format on

// clang-format off
#define PATHPROF_POLL(name, slow)                                                     \
  PATHPROF_ASM_FUNCTION(name, PATHPROF_FRAME(128, 0)                                  \
                        "mov %rax, -8(%rsp)\nmov %rcx, -16(%rsp)\n"                   \
                        "mov (%r11), %rax\nmov 8(%r11), %rcx\nmov (%rax), %eax\n"     \
                        "cmp %fs:(%rcx), %eax\n"                                      \
                        "mov -8(%rsp), %rax\nmov -16(%rsp), %rcx\njne " slow "\nret $128\n")
// clang-format on

// Goes to `slow` unless the LibraryFrame in the register `frame` has the current stamp.
#define PATHPROF_CHECK_STAMP(frame, scratch, slow)                                      \
  "mov 24(%" frame "), %" scratch "\nmov 8(%" scratch "), %" scratch "\nmov (%" scratch \
  "), %" scratch "d\ncmp %" scratch "d, (%" frame ")\njne " slow "\n"

// These two also change r9.
#define PATHPROF_ENTER_LIBRARY(name, slow)                                                  \
  PATHPROF_ASM_FUNCTION(name,                                                               \
                        "mov 8(%r11), %r10\ntest %r10, %r10\njz 1f\n" PATHPROF_CHECK_STAMP( \
                            "r10", "r9", slow) "addq $1, 8(%r10)\nmovb $1, 6(%r10)\n1: ret\n")

#define PATHPROF_LEAVE_LIBRARY(name, slow)                                                        \
  PATHPROF_ASM_FUNCTION(name, "mov 8(%r11), %r10\ntest %r10, %r10\njz 1f\n" PATHPROF_CHECK_STAMP( \
                                  "r10", "r9", slow) "movb $0, 6(%r10)\n1: ret\n")

// This also changes r8 and r9.
#define PATHPROF_ENTER_TARGET(name, slow) \
  PATHPROF_ASM_FUNCTION(name,                                                        \
                        "mov (%r11), %r9\ntest %r9, %r9\njz " slow "\n"              \
                        "imul $0x61c88647, %r10, %r8\nshr $27, %r8\nand (%r9), %r8\n" \
                        "mov 8(%r9,%r8,8), %r9\ncmp 24(%r9), %r10\njne " slow "\n"   \
                        "mov 16(%r9), %r8\nmov %r8, 8(%r11)\ntest %r8, %r8\njnz 2f\n" \
                        "mov %r9, 16(%r11)\n" \
"1: mov 32(%r9), %r8\naddq $1, (%r8)\nlea 8(%r9), %r11\nret\n" \
                        "2: movq $0, 16(%r11)\n" PATHPROF_CHECK_STAMP("r8", "r10", "3f")                 \
                        "addq $1, 8(%r8)\nmovb $1, 6(%r8)\njmp 1b\n"                    \
                        "3: mov 24(%r9), %r10\njmp " slow "\n")
