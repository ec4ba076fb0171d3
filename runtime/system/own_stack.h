// A stack for the runtime's rare and deep work. The program may end on a stack with no room to
// spare: a small thread's, a fiber's or a signal handler's.
#pragma once

namespace pathprof::rt {

// Signals are blocked meanwhile, as the kernel would take a handler's stack for unused. Without
// memory for a stack, the function runs on the caller's.
void runOnOwnStack(void (*function)(void*), void* argument);

template <typename Work>
void onOwnStack(Work work) {
  runOnOwnStack([](void* erased) { (*static_cast<Work*>(erased))(); }, &work);
}

// On the stack that ends at `top`. The caller must have blocked signals.
void runOnStack(char* top, void (*function)(void*), void* argument);

template <typename Work>
void onStack(char* top, Work work) {
  runOnStack(top, [](void* erased) { (*static_cast<Work*>(erased))(); }, &work);
}

}  // namespace pathprof::rt
