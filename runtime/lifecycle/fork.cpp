#include "runtime/lifecycle/fork.h"

#include <sched.h>

#include "runtime/lifecycle/ending.h"
#include "runtime/lifecycle/identity.h"
#include "runtime/lifecycle/periodic.h"
#include "runtime/lifecycle/signals.h"
#include "runtime/memory/live_file.h"
#include "runtime/memory/this_process.h"
#include "runtime/output/output.h"
#include "runtime/record/threads.h"
#include "runtime/system/libc.h"
#include "runtime/system/own_stack.h"

namespace pathprof::rt {
namespace {

thread_local bool is_forking;
thread_local int (*cloned_function)(void*);

void beforeFork() {
  is_forking = true;
  copyChunksForChild();
}

void afterForkInParent() {
  is_forking = false;
  dropCopyInParent();
}

bool becomeOwnProcess() {
  markProcess();
  is_forking = false;
  if (!adoptCopyInChild()) return false;
  onOwnStack([] {
    forgetParentsOutput();
    beginImage(/*likely_pid=*/0);
    forgetParentsEnding();
    keepOnlyThisThread();
    discardRun();
    openLiveFile();
    catchSignalsInChild();
    restartPeriodicWrites();
  });
  return true;
}

void afterForkInChild() { becomeOwnProcess(); }

bool isFork(uintptr_t clone_flags) { return (clone_flags & (CLONE_VM | CLONE_SETTLS)) == 0; }

int runCloned(void* argument) {
  afterForkInChild();
  const int status = cloned_function(argument);
  endProcess({EndingKind::kImmediateExit, status});
  return status;
}

}  // namespace

void registerForkHandlers() {
  if (libc.at_fork == nullptr) return;
  libc.at_fork(beforeFork, afterForkInParent, afterForkInChild, nullptr);
}

void beforeBareFork(uintptr_t clone_flags) {
  if (isFork(clone_flags)) beforeFork();
}

void afterBareFork(bool may_be_child) {
  if (is_forking) may_be_child && !isOwnProcess() ? afterForkInChild() : afterForkInParent();
}

void noticeUnseenFork() {
  if (!isUnmarkedCopy() || is_forking || !becomeOwnProcess()) return;
  // At once, as its end may go unseen too.
  report(kUnseenFork);
  writeRun({EndingKind::kDump, 0});
}

uintptr_t beforeClone(uintptr_t function, uintptr_t clone_flags) {
  if (function == 0 || !isFork(clone_flags)) return function;
  beforeBareFork(clone_flags);
  cloned_function = reinterpret_cast<int (*)(void*)>(function);
  return reinterpret_cast<uintptr_t>(runCloned);
}

}  // namespace pathprof::rt
