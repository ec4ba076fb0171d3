// The assembly through which instrumented code reaches the stub.
#pragma once

// Defines `name`, by which instrumented code calls `function` with no cost to its own register
// allocation. The caller steps 128 bytes over its red zone, passes arguments in r11, r10, rax and
// r9, and gets results in r11 and r10. No other register changes.
#define PATHPROF_TRAMPOLINE(name, function)                                           \
  asm(".text\n.globl " name "\n.hidden " name "\n.type " name ",@function\n" name     \
      ":\n"                                                                           \
      ".cfi_startproc\n.cfi_def_cfa_offset 136\n.cfi_offset %rip, -136\n"             \
      "push %rbp\n.cfi_def_cfa_offset 144\n.cfi_offset %rbp, -144\n"                  \
      "mov %rsp, %rbp\n.cfi_def_cfa_register %rbp\n"                                  \
      "and $-16, %rsp\n"                                                              \
      "push %rax\npush %rcx\npush %rdx\npush %rsi\npush %rdi\npush %r8\npush %r9\n"   \
      "push %r9\n"                                                                    \
      "mov %r11, %rdi\nmov %r10, %rsi\nmov %rax, %rdx\nmov %r9, %rcx\n"               \
      "call " function                                                                \
      "\n"                                                                            \
      "mov %rax, %r11\nmov %rdx, %r10\n"                                              \
      "pop %r9\npop %r9\npop %r8\npop %rdi\npop %rsi\npop %rdx\npop %rcx\npop %rax\n" \
      "leave\n.cfi_def_cfa %rsp, 136\n"                                               \
      "ret $128\n.cfi_endproc\n.size " name ", . - " name "\n")

// Defines `name`, which is called like a trampoline with a KeyedEntry and a key. It counts the key
// if the entry's first child holds it, and otherwise goes on to the trampoline `search`.
#define PATHPROF_SECOND_PROBE(name, search)                                       \
  asm(".text\n.globl " name "\n.hidden " name "\n.type " name ",@function\n" name \
      ":\n"                                                                       \
      ".cfi_startproc\n.cfi_def_cfa_offset 136\n.cfi_offset %rip, -136\n"         \
      "push %r11\n.cfi_def_cfa_offset 144\n"                                      \
      "mov 16(%r11), %r11\ntest %r11, %r11\njz 1f\ncmp (%r11), %r10\njne 1f\n"    \
      "addq $1, 8(%r11)\n"                                                        \
      "pop %r11\n.cfi_def_cfa_offset 136\nret $128\n"                             \
      "1:\n.cfi_def_cfa_offset 144\npop %r11\n.cfi_def_cfa_offset 136\n"          \
      "jmp " search "\n.cfi_endproc\n.size " name ", . - " name "\n")
