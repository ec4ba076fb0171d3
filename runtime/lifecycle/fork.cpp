#include "runtime/lifecycle/fork.h"

#include <pthread.h>
#include <sched.h>

#include "runtime/lifecycle/ending.h"
#include "runtime/lifecycle/identity.h"
#include "runtime/lifecycle/signals.h"
#include "runtime/memory/live_file.h"
#include "runtime/output/output.h"
#include "runtime/record/threads.h"
#include "runtime/system/own_stack.h"

namespace pathprof::rt {
namespace {

thread_local int (*cloned_function)(void*);

void afterForkInChild() {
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
  pthread_atfork(copyChunksForChild, dropCopyInParent, afterForkInChild);
}

uintptr_t beforeBareFork(uintptr_t clone_flags, uintptr_t function) {
  if (!isFork(clone_flags)) return function;
  copyChunksForChild();
  cloned_function = reinterpret_cast<int (*)(void*)>(function);
  return function != 0 ? reinterpret_cast<uintptr_t>(runCloned) : 0;
}

void afterBareFork(uintptr_t clone_flags, bool is_child) {
  if (isFork(clone_flags)) is_child ? afterForkInChild() : dropCopyInParent();
}

}  // namespace pathprof::rt
