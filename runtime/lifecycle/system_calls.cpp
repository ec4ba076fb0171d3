#include "runtime/lifecycle/system_calls.h"

#include <linux/seccomp.h>
#include <sys/prctl.h>

#include "runtime/lifecycle/ending.h"
#include "runtime/lifecycle/fork.h"
#include "runtime/lifecycle/locked_memory.h"
#include "runtime/lifecycle/sandbox.h"
#include "runtime/memory/this_process.h"
#include "runtime/system/system.h"

namespace pathprof::rt {
namespace {

// The process ends with its last thread.
void beforeThreadExit(int status) {
  unsigned running = 0;
  for (const Thread* thread = load(process->threads); thread != nullptr; thread = thread->next) {
    running += load(thread->state) == ThreadState::kRunning ? 1 : 0;
  }
  if (running == 1) endProcess({EndingKind::kImmediateExit, status});
}

void beforePrctl(int option, uintptr_t mode, uintptr_t filter) {
  if (option == PR_SET_TSC && mode == PR_TSC_SIGSEGV) avoidCounter();
  if (option != PR_SET_SECCOMP) return;
  if (mode == SECCOMP_MODE_STRICT) beforeStrictMode();
  if (mode == SECCOMP_MODE_FILTER) beforeFilter(reinterpret_cast<const sock_fprog*>(filter));
}

}  // namespace

void beforeSystemCall(uintptr_t number, uintptr_t first, uintptr_t second, uintptr_t third) {
  switch (number) {
    case SYS_exit:
      return beforeThreadExit(static_cast<int>(first));
    case SYS_exit_group:
      return endProcess({EndingKind::kImmediateExit, static_cast<int>(first)});
    case SYS_execve:
    case SYS_execveat:
      return beforeLeaving({EndingKind::kExec, 0});
    case kForkCall:
      return beforeBareFork(0);
    case SYS_clone:
      return beforeBareFork(first);
    case SYS_clone3:
      // Its arguments begin with the flags.
      if (const auto* flags = reinterpret_cast<const uint64_t*>(first); isReadable(flags)) {
        beforeBareFork(*flags);
      }
      return;
    case SYS_mlockall:
      return store(program_locks_memory, true);
    case SYS_prctl:
      return beforePrctl(static_cast<int>(first), second, third);
    case SYS_seccomp:
      // Programs ask for strict mode with a flag, to learn whether the kernel has the call.
      if (first == SECCOMP_SET_MODE_STRICT && second == 0 && third == 0) beforeStrictMode();
      if (first == SECCOMP_SET_MODE_FILTER)
        beforeFilter(reinterpret_cast<const sock_fprog*>(third));
      return;
    default:
      return;
  }
}

void afterSystemCall(uintptr_t number, intptr_t result) {
  switch (number) {
    case SYS_execve:
    case SYS_execveat:
      return afterStaying();
    case kForkCall:
    case SYS_clone:
    case SYS_clone3:
      return afterBareFork(/*may_be_child=*/result == 0);
    case SYS_mlockall:
      return unlockOwnMemory();
    case SYS_prctl:
    case SYS_seccomp:
      return afterFilter(/*was_installed=*/result >= 0);
    default:
      return;
  }
}

}  // namespace pathprof::rt
