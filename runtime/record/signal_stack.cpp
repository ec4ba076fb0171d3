#include "runtime/record/signal_stack.h"

#include "runtime/record/this_thread.h"
#include "runtime/system/system.h"

namespace pathprof::rt {
namespace {

bool is_offering;

void* stackOf(const Thread& thread) {
  return reinterpret_cast<char*>(thread.head) - kSignalStackSize;
}

}  // namespace

void startOfferingSignalStacks() {
  is_offering = true;
  if (this_thread.thread != nullptr) offerSignalStack(*this_thread.thread);
}

void offerSignalStack(const Thread& thread) {
  stack_t stack;
  if (!is_offering || sys(SYS_sigaltstack, 0, &stack) != 0) return;
  if ((stack.ss_flags & SS_DISABLE) == 0) return;
  stack = {stackOf(thread), 0, kSignalStackSize};
  sys(SYS_sigaltstack, &stack, 0);
}

void afterSigaltstack(stack_t* old) {
  const Thread* thread = this_thread.thread;
  if (thread == nullptr) return;
  if (isReadable(old) && old->ss_sp == stackOf(*thread)) *old = {nullptr, SS_DISABLE, 0};
  offerSignalStack(*thread);
}

}  // namespace pathprof::rt
