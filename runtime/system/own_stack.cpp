#include "runtime/system/own_stack.h"

#include "runtime/system/system.h"

namespace pathprof::rt {
namespace {

constexpr size_t kStackSize = size_t{64} << 10;

}  // namespace

void runOnOwnStack(void (*function)(void*), void* argument) {
  const SignalsBlocked blocked;
  char* stack = mapMemory(kStackSize);
  if (stack == nullptr) return function(argument);
  // Called through a pointer, so that the optimiser draws no conclusions from its empty body.
  const volatile auto call = callOnStack;
  call(argument, function, stack + kStackSize);
  unmapMemory(stack, kStackSize);
}

}  // namespace pathprof::rt
