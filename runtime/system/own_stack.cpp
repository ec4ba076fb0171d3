#include "runtime/system/own_stack.h"

#include "runtime/system/system.h"

namespace pathprof::rt {
namespace {

constexpr size_t kStackSize = size_t{64} << 10;

}  // namespace

void runOnStack(char* top, void (*function)(void*), void* argument) {
  // Called through a pointer, so that the optimiser draws no conclusions from its empty body.
  const volatile auto call = callOnStack;
  call(argument, function, top);
}

void runOnOwnStack(void (*function)(void*), void* argument) {
  const SignalsBlocked blocked;
  char* stack = mapMemory(kStackSize);
  if (stack == nullptr) return function(argument);
  runOnStack(stack + kStackSize, function, argument);
  unmapMemory(stack, kStackSize);
}

}  // namespace pathprof::rt
