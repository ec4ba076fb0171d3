#include "runtime/lifecycle/hooks.h"

#include "runtime/base/lock_free.h"
#include "runtime/lifecycle/ending.h"
#include "runtime/lifecycle/fork.h"
#include "runtime/lifecycle/signals.h"
#include "runtime/lifecycle/start.h"
#include "runtime/memory/live_file.h"
#include "runtime/memory/this_process.h"
#include "runtime/output/output.h"
#include "runtime/record/signal_stack.h"
#include "runtime/record/threads.h"
#include "runtime/system/dynamic_symbols.h"
#include "runtime/system/system.h"

namespace pathprof::rt {
namespace {

using Kind = abi::Callee::Kind;

Kind kindOf(abi::Callee* callee) {
  if (callee == nullptr) return Kind::kLibc;
  if (load(callee->kind) == Kind::kNotAsked) store(callee->kind, identifyCallee(*callee));
  return load(callee->kind);
}

void afterFailedExec() {
  if (isOwnProcess()) resumeLiveFile();
}

void beforeLosingAccess() {
  if (isOwnProcess()) holdProfileOpen(), holdLiveFileOpen();
}

void beforeSystemCall(uintptr_t number, uintptr_t first, uintptr_t /*second*/,
                      uintptr_t /*third*/) {
  switch (number) {
    case SYS_exit_group:
      return endProcess({EndingKind::kImmediateExit, static_cast<int>(first)});
    case SYS_execve:
    case SYS_execveat:
      return beforeLeaving({EndingKind::kExec, 0});
    case SYS_fork:
      return beforeBareFork(0);
    case SYS_clone:
      return beforeBareFork(first);
    case SYS_clone3:
      // Its arguments begin with the flags.
      if (const auto* flags = reinterpret_cast<const uint64_t*>(first); isReadable(flags)) {
        beforeBareFork(*flags);
      }
      return;
    default:
      return;
  }
}

void afterSystemCall(uintptr_t number, uintptr_t result) {
  if (number == SYS_execve || number == SYS_execveat) afterFailedExec();
  if (number == SYS_fork || number == SYS_clone || number == SYS_clone3) afterBareFork(result == 0);
}

uintptr_t dispatch(abi::Hook hook, uintptr_t first, uintptr_t second, uintptr_t third,
                   uintptr_t fourth) {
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
      return afterFailedExec(), 0;
    case abi::Hook::kBeforeClone:
      return beforeClone(first, second);
    case abi::Hook::kAfterClone:
      return afterBareFork(/*may_be_child=*/false), 0;
    case abi::Hook::kBeforeSystemCall:
      return beforeSystemCall(first, second, third, fourth), 0;
    case abi::Hook::kAfterSystemCall:
      return afterSystemCall(first, second), 0;
    case abi::Hook::kUnloaded:
      return distrustLibraryNames(), 0;
    case abi::Hook::kLoseAccess:
      return beforeLosingAccess(), 0;
    case abi::Hook::kRaise:
      return watchSignal(number), 0;
    case abi::Hook::kAbort:
      return beforeAbort(), 0;
    case abi::Hook::kSigaction:
      return afterSigaction(number, reinterpret_cast<struct sigaction*>(second)), 0;
    case abi::Hook::kSignal:
      return afterSignal(static_cast<int>(second), first);
    case abi::Hook::kSigaltstack:
      return afterSigaltstack(reinterpret_cast<stack_t*>(second)), 0;
    case abi::Hook::kDump:
    case abi::Hook::kDumpAndStop: {
      const bool written = writeRun({EndingKind::kDump, 0});
      if (written && hook == abi::Hook::kDumpAndStop) suspendWriting(true);
      return written ? 0 : -1;
    }
    case abi::Hook::kReset:
      discardRun();
      return suspendWriting(false), 0;
  }
  return 0;
}

}  // namespace

uintptr_t onHook(abi::Hook hook, abi::Callee* callee, uintptr_t first, uintptr_t second,
                 uintptr_t third, uintptr_t fourth) {
  if (!hasStarted()) return abi::neutralAnswer(hook, first);
  const Kind kind = kindOf(callee);
  // Only this one changes what the callee is given.
  const bool needs_certainty = hook == abi::Hook::kBeforeClone;
  if (kind == Kind::kOwn || (needs_certainty && kind != Kind::kLibc)) {
    return abi::neutralAnswer(hook, first);
  }
  return dispatch(hook, first, second, third, fourth);
}

}  // namespace pathprof::rt
