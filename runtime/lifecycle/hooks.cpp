#include "runtime/lifecycle/hooks.h"

#include <errno.h>

#include "runtime/lifecycle/ending.h"
#include "runtime/lifecycle/fork.h"
#include "runtime/lifecycle/signals.h"
#include "runtime/lifecycle/start.h"
#include "runtime/memory/live_file.h"
#include "runtime/memory/this_process.h"
#include "runtime/output/output.h"
#include "runtime/record/signal_stack.h"
#include "runtime/record/threads.h"

namespace pathprof::rt {
namespace {

uintptr_t dispatch(abi::Hook hook, uintptr_t first, uintptr_t second) {
  const int number = static_cast<int>(first);
  switch (hook) {
    case abi::Hook::kExit:
      return beforeExit(number), 0;
    case abi::Hook::kImmediateExit:
      return endProcess({EndingKind::kImmediateExit, number}), 0;
    case abi::Hook::kExec:
      return beforeLeaving({EndingKind::kExec, 0}), 0;
    case abi::Hook::kDaemon:
      return beforeLeaving({EndingKind::kImmediateExit, 0}), 0;
    case abi::Hook::kExecFailed:
      if (isOwnProcess()) resumeLiveFile();
      return 0;
    case abi::Hook::kBeforeFork:
      return beforeBareFork(first, second);
    case abi::Hook::kAfterFork:
      return afterBareFork(first, /*is_child=*/second == 0), 0;
    case abi::Hook::kUnloaded:
      return distrustLibraryNames(), 0;
    case abi::Hook::kLoseAccess:
      if (isOwnProcess()) holdProfileOpen(), holdLiveFileOpen();
      return 0;
    case abi::Hook::kRaise:
      return watchSignal(number), 0;
    case abi::Hook::kAbort:
      return beforeAbort(), 0;
    case abi::Hook::kSigaction:
      return afterSigaction(number, reinterpret_cast<struct sigaction*>(second)), 0;
    case abi::Hook::kSignal:
      return afterSignal(number, second);
    case abi::Hook::kSigaltstack:
      return afterSigaltstack(reinterpret_cast<stack_t*>(second)), 0;
    case abi::Hook::kDump:
    case abi::Hook::kDumpAndStop: {
      const bool written = writeRun({EndingKind::kDump, 0});
      if (hook == abi::Hook::kDumpAndStop) suspendWriting(true);
      return written ? 0 : -1;
    }
    case abi::Hook::kReset:
      discardRun();
      return suspendWriting(false), 0;
  }
  return 0;
}

}  // namespace

uintptr_t onHook(abi::Hook hook, uintptr_t first, uintptr_t second) {
  if (!hasStarted()) return abi::answerWithoutRuntime(hook, second);
  const int saved = errno;
  const uintptr_t result = dispatch(hook, first, second);
  errno = saved;
  return result;
}

}  // namespace pathprof::rt
