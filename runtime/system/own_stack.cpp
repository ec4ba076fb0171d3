#include "runtime/system/own_stack.h"

#include "runtime/system/system.h"

namespace pathprof::rt {
namespace {

constexpr size_t kStackSize = size_t{64} << 10;

// Debuggers can unwind through this, back to the program's stack.
[[gnu::naked]] void callOn(void* /*argument*/, void (* /*function*/)(void*), char* /*top*/) {
  asm("push %rbp\n.cfi_def_cfa_offset 16\n.cfi_offset %rbp, -16\n"
      "mov %rsp, %rbp\n.cfi_def_cfa_register %rbp\n"
      "mov %rdx, %rsp\n"
      "call *%rsi\n"
      "leave\n.cfi_def_cfa %rsp, 8\n"
      "ret");
}

}  // namespace

void runOnOwnStack(void (*function)(void*), void* argument) {
  const SignalsBlocked blocked;
  char* stack = mapMemory(kStackSize);
  if (stack == nullptr) return function(argument);
  // Called through a pointer, so that the optimiser draws no conclusions from its empty body.
  const volatile auto call = callOn;
  call(argument, function, stack + kStackSize);
  unmapMemory(stack, kStackSize);
}

}  // namespace pathprof::rt
