#include "runtime/lifecycle/fork.h"

#include <sched.h>

#include "runtime/base/lock_free.h"
#include "runtime/lifecycle/ending.h"
#include "runtime/lifecycle/identity.h"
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

void afterForkInChild() {
  is_forking = false;
  onOwnStack([] {
    adoptCopyInChild();
    forgetParentsOutput();
    beginImage();
    forgetParentsEnding();
    keepOnlyThisThread();
    discardRun();
    openLiveFile();
    catchSignalsInChild();
  });
}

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
  libc.at_fork(copyChunksForChild, dropCopyInParent, afterForkInChild, nullptr);
}

void beforeBareFork(uintptr_t clone_flags) {
  is_forking = isFork(clone_flags);
  if (is_forking) copyChunksForChild();
}

void afterBareFork(bool may_be_child) {
  if (!exchange(is_forking, false)) return;
  may_be_child && !isOwnProcess() ? afterForkInChild() : dropCopyInParent();
}

uintptr_t beforeClone(uintptr_t function, uintptr_t clone_flags) {
  if (function == 0 || !isFork(clone_flags)) return function;
  beforeBareFork(clone_flags);
  cloned_function = reinterpret_cast<int (*)(void*)>(function);
  return reinterpret_cast<uintptr_t>(runCloned);
}

}  // namespace pathprof::rt
