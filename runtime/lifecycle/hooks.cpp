#include "runtime/lifecycle/hooks.h"

#include "runtime/base/lock_free.h"
#include "runtime/lifecycle/compiler_rt.h"
#include "runtime/lifecycle/ending.h"
#include "runtime/lifecycle/fork.h"
#include "runtime/lifecycle/locked_memory.h"
#include "runtime/lifecycle/sandbox.h"
#include "runtime/lifecycle/signals.h"
#include "runtime/lifecycle/start.h"
#include "runtime/lifecycle/system_calls.h"
#include "runtime/memory/live_file.h"
#include "runtime/memory/this_process.h"
#include "runtime/output/output.h"
#include "runtime/record/signal_stack.h"
#include "runtime/record/threads.h"
#include "runtime/system/dynamic_symbols.h"

namespace pathprof::rt {
namespace {

using Kind = abi::Callee::Kind;

Kind kindOf(abi::Callee* callee) {
  if (callee == nullptr) return Kind::kLibc;
  if (load(callee->kind) == Kind::kNotAsked) store(callee->kind, identifyCallee(*callee));
  return load(callee->kind);
}

void beforeLosingAccess() {
  if (isOwnProcess()) holdProfileOpen(), holdLiveFileOpen();
}

uintptr_t dispatch(abi::Hook hook, uintptr_t first, uintptr_t second, uintptr_t third,
                   uintptr_t fourth) {
  const int number = static_cast<int>(first);
  switch (hook) {
    case abi::Hook::kExit:
      return beforeExit(number), 0;
    case abi::Hook::kMainReturns:
      return noteExitStatus(number), 0;
    case abi::Hook::kImmediateExit:
      return endProcess({EndingKind::kImmediateExit, number}), 0;
    case abi::Hook::kExec:
      return beforeLeaving({EndingKind::kExec, 0}), 0;
    case abi::Hook::kDaemon:
      return beforeLeaving({EndingKind::kImmediateExit, 0}), 0;
    case abi::Hook::kExecFailed:
      return afterStaying(), 0;
    case abi::Hook::kBeforeClone:
      return beforeClone(first, second);
    case abi::Hook::kAfterClone:
      return afterBareFork(/*may_be_child=*/false), 0;
    case abi::Hook::kBeforeSeccompLoad:
      return beforeLibseccomp(reinterpret_cast<const void*>(first),
                              *reinterpret_cast<abi::Callee*>(second),
                              reinterpret_cast<int (*)(const void*, int)>(third)),
             0;
    case abi::Hook::kAfterSeccompLoad:
      return afterFilter(/*was_installed=*/number == 0), 0;
    case abi::Hook::kBeforeSystemCall:
      return beforeSystemCall(first, second, third, fourth), 0;
    case abi::Hook::kAfterSystemCall:
      return afterSystemCall(first, static_cast<intptr_t>(second)), 0;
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
    case abi::Hook::kAfterMlockall:
      return first != 0 && lockAllButOwnMemory(static_cast<int>(second)) ? 0 : first;
    case abi::Hook::kStop:
      return suspendWriting(true), 0;
    case abi::Hook::kSetFile:
      return setFileName(reinterpret_cast<const char*>(first)), 0;
    case abi::Hook::kGetFile:
      return reinterpret_cast<uintptr_t>(copyOfFileName(/*only_folder=*/first != 0));
    case abi::Hook::kUnsupported:
      return refuseCall(reinterpret_cast<const char*>(first), *reinterpret_cast<bool*>(second)), 0;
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
  noticeUnseenFork();
  const Kind kind = kindOf(callee);
  // These act for the callee, whatever it has done or would do.
  const bool needs_certainty = hook == abi::Hook::kBeforeClone || hook == abi::Hook::kAfterMlockall;
  if (kind == Kind::kOwn || (needs_certainty && kind != Kind::kLibc)) {
    return abi::neutralAnswer(hook, first);
  }
  return dispatch(hook, first, second, third, fourth);
}

}  // namespace pathprof::rt
