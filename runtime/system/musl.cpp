#include "runtime/system/musl.h"

#include <stdint.h>
#include <stdio.h>

namespace pathprof::rt {

// musl's __ptcb. Its pthread_cleanup_push is a macro, so programs have this shape built in.
struct Cleanup {
  void (*handler)(void*);
  void* argument;
  Cleanup* next;
};

// glibc's libc.so.6 gives none of these to the linker.
extern "C" {
[[gnu::weak]] int muslAtFork(void (*)(), void (*)(), void (*)()) asm("pthread_atfork");
[[gnu::weak]] int muslAtQuickExit(void (*)()) asm("at_quick_exit");
[[gnu::weak]] void muslPushCleanup(Cleanup*) asm("__do_cleanup_push");
[[gnu::weak]] void muslPopCleanup(Cleanup*) asm("__do_cleanup_pop");

[[gnu::weak]] void runForkHandlers(int side) asm("__fork_handler");
[[gnu::weak]] void runQuickExitHandlers() asm("__funcs_on_quick_exit");
}

namespace {

ExitHandler on_exit, on_quick_exit;
void (*on_fork[3])();  // Before it, in the parent, and in the child.
bool has_last_stream;
thread_local Cleanup last_cleanup;

template <typename Function>
Function* sharedOr(const char* name, Function* linked) {
  const auto shared = SymbolTable::ofLibc().find<Function*>(name);
  return shared != nullptr ? shared : linked;
}

void runQuickExitHandler() {
  if (on_quick_exit != nullptr) on_quick_exit(nullptr, 0);
}

// musl runs the exit handlers, then the executable's destructors, and then the libraries'. All that
// comes later is the closing of streams, which seeks back over what was read ahead. So a stream of
// the runtime's own, with one such character, is told when all is over. fflush(NULL) passes it by.
bool openLastStream() {
  const SymbolTable shared = SymbolTable::ofLibc();
  const auto open = shared.find<decltype(&::fopencookie)>("fopencookie");
  if (open == nullptr) return false;
  cookie_io_functions_t functions = {};
  functions.seek = [](void*, off64_t*, int) { return on_exit(nullptr, 0), 0; };
  FILE* stream = open(nullptr, "r", functions);
  return stream != nullptr && shared.find<decltype(&::ungetc)>("ungetc")(0, stream) == 0;
}

// In a static program, nothing comes after the destructor with the lowest priority.
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wglobal-constructors"
[[gnu::destructor(0)]] void onLastDestruction() {
  if (on_exit != nullptr && !has_last_stream) on_exit(nullptr, 0);
}
#pragma clang diagnostic pop

int atExit(ExitHandler handler, void* /*argument*/, void* /*library*/) {
  if (on_exit != nullptr) return 0;
  on_exit = handler;
  has_last_stream = openLastStream();
  return 0;
}

int atQuickExit(ExitHandler handler, void* /*library*/) {
  on_quick_exit = handler;
  const auto add = sharedOr("at_quick_exit", muslAtQuickExit);
  return add != nullptr ? add(runQuickExitHandler) : 0;
}

int atFork(void (*before)(), void (*in_parent)(), void (*in_child)(), void* /*library*/) {
  on_fork[0] = before, on_fork[1] = in_parent, on_fork[2] = in_child;
  const auto add = sharedOr("pthread_atfork", muslAtFork);
  return add != nullptr ? add(before, in_parent, in_child) : 0;
}

}  // namespace

// `side` is -1 before the fork, 0 in the parent and 1 in the child.
void runForkHandlers(int side) {
  if (const auto handler = on_fork[side + 1]) handler();
}

void runQuickExitHandlers() { runQuickExitHandler(); }

void adaptToMusl(Libc& functions) {
  functions.at_exit = atExit;
  functions.at_quick_exit = atQuickExit;
  functions.at_fork = atFork;
}

// The thread may have handlers already, and popping one drops all that were pushed since. So this
// one goes beneath them.
bool pushLastCleanup(void (*handler)(void*)) {
  if (muslPushCleanup == nullptr) return false;
  last_cleanup.handler = handler;
  muslPushCleanup(&last_cleanup);
  if (Cleanup* lowest = last_cleanup.next) {
    muslPopCleanup(&last_cleanup);
    while (lowest->next != nullptr) lowest = lowest->next;
    last_cleanup.next = nullptr;
    lowest->next = &last_cleanup;
  }
  return true;
}

}  // namespace pathprof::rt
