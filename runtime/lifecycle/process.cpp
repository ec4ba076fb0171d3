#include "runtime/lifecycle/process.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <sys/auxv.h>
#include <sys/utsname.h>

#include "runtime/memory/arena.h"
#include "runtime/system/clock.h"
#include "runtime/memory/live_file.h"
#include "runtime/system/message.h"
#include "runtime/output/output.h"
#include "runtime/system/own_stack.h"
#include "runtime/system/settings.h"
#include "runtime/lifecycle/signals.h"
#include "runtime/record/threads.h"

// glibc passes these functions the exit status. With no library handle, they are not run early when
// a library is unloaded.
extern "C" int atExit(void (*function)(void*, int), void*, void*) asm("__cxa_atexit");
extern "C" int atQuickExit(void (*function)(void*, int), void*) asm("__cxa_at_quick_exit");

namespace pathprof::rt {

Process* process;

namespace {

constexpr unsigned char kSchema[] = {
#include "runtime/schema.inc"
};

enum class Stage : uint8_t { kNew, kStarting, kReady, kFailed };

Stage stage;
uint32_t starter;
bool has_hooks;
bool destructor_is_due;
bool is_exiting;
bool ended;
uint32_t dying_thread;
utsname machine;
thread_local int (*cloned_function)(void*);

void beginImage() {
  process->pid = sys(SYS_getpid);
  process->sequence = 0;
  process->start_unix_ns = unixTime();
  process->written_until_ns = now();
  uint64_t random = 0;
  sys(SYS_getrandom, &random, sizeof random, 1);
  process->id = random ^ (process->start_unix_ns * abi::kKeySpread + process->pid);
}

void describeProcess() {
  constexpr size_t kLongest = 2048;
  char text[kLongest];
  const long size = sys(SYS_readlinkat, AT_FDCWD, "/proc/self/exe", text, sizeof text);
  const auto* started_as = reinterpret_cast<const char*>(getauxval(AT_EXECFN));
  if (size > 0) {
    process->program = keep(text, size);
  } else if (started_as != nullptr) {
    process->program = keep(started_as, length(started_as));
  }
  process->arguments = keep(text, readFile("/proc/self/cmdline", text, sizeof text));
  process->host = keep(hostName(), length(hostName()));
  process->schema = settings.live ? keep(kSchema, sizeof kSchema) : Bytes{kSchema, sizeof kSchema};
}

bool setUp() {
  sys(SYS_uname, &machine);
  readSettings();
  process = allocateProcess();
  if (process == nullptr) return say(describe(kOutOfMemory)), false;
  process->tick_ns = startClock();
  process->clock_cost_ns = measureClockCost();
  beginImage();
  describeProcess();
  openLiveFile();
  startThreads();
  return true;
}

void afterForkInChild() {
  onOwnStack([] {
    adoptCopyInChild();
    forgetParentsOutput();
    beginImage();
    dying_thread = 0;
    ended = false;
    keepOnlyThisThread();
    discardRun();
    openLiveFile();
    catchSignalsInChild();
  });
}

// Writing takes a while, in which another thread must not end the process in its own way.
void yieldToFatalSignal() {
  const uint32_t dying = load(dying_thread);
  if (dying == 0 || dying == sys(SYS_gettid)) return;
  // This ends with the process, unless a debugger withholds the signal.
  waitWhile([] { return load(dying_thread) != 0; });
  store(dying_thread, 0);
}

void onExit(void* /*unused*/, int status) {
  store(is_exiting, true);
  if (!destructor_is_due) endProcess({EndingKind::kExit, status});
}

void onQuickExit(void* /*unused*/, int status) { endProcess({EndingKind::kQuickExit, status}); }

// No one exit hook runs last everywhere. A handler that is registered from a destructor runs after
// all destructors; the one that was registered at the start covers an exit before there are any.
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wglobal-constructors"
[[gnu::destructor]] void onDestruction() {
  destructor_is_due = false;
  if (has_hooks) atExit(onExit, nullptr, nullptr);
}
#pragma clang diagnostic pop

// Before a call that does not come back, unless it fails.
void beforeLeaving(Ending ending) {
  if (!isOwnProcess()) return;
  yieldToFatalSignal();
  writeRun(ending);
  const Thread* threads = load(process->threads);
  pauseLiveFile(/*is_only_thread=*/threads == nullptr || threads->next == nullptr);
}

bool isFork(uintptr_t clone_flags) { return (clone_flags & (CLONE_VM | CLONE_SETTLS)) == 0; }

int runCloned(void* argument) {
  afterForkInChild();
  const int status = cloned_function(argument);
  endProcess({EndingKind::kImmediateExit, status});
  return status;
}

// Before a fork that runs no handlers. A child of clone does not return, but calls `function`.
uintptr_t beforeBareFork(uintptr_t clone_flags, uintptr_t function) {
  if (!isFork(clone_flags)) return function;
  copyChunksForChild();
  cloned_function = reinterpret_cast<int (*)(void*)>(function);
  return function != 0 ? reinterpret_cast<uintptr_t>(runCloned) : 0;
}

uintptr_t dispatch(abi::Hook hook, uintptr_t first, uintptr_t second) {
  const int number = static_cast<int>(first);
  switch (hook) {
    case abi::Hook::kExit:
      // A second exit, from a destructor or another thread, skips the handlers that have begun.
      if (isOwnProcess() && exchange(is_exiting, true)) endProcess({EndingKind::kExit, number});
      return 0;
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
      if (isFork(first)) second == 0 ? afterForkInChild() : dropCopyInParent();
      return 0;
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

bool startProcess() {
  if (load(stage) == Stage::kReady) return true;
  const SignalsBlocked blocked;
  const uint32_t tid = sys(SYS_gettid);
  if (replace(stage, Stage::kNew, Stage::kStarting)) {
    store(starter, tid);
    keepingVectorRegisters([] { store(stage, setUp() ? Stage::kReady : Stage::kFailed); });
  }
  // The starter comes back here if a function of libc's that it calls is the program's own.
  while (load(stage) == Stage::kStarting && load(starter) != tid) sys(SYS_sched_yield);
  return load(stage) == Stage::kReady;
}

void startUnit(abi::Unit* unit) {
  if (!exchange(has_hooks, true)) {
    atExit(onExit, nullptr, nullptr);
    atQuickExit(onQuickExit, nullptr);
    pthread_atfork(copyChunksForChild, dropCopyInParent, afterForkInChild);
  }
  // The executable's constructors run once libc has arranged for the destructors.
  if (unit->has_main != 0) destructor_is_due = true;
  const bool by_default = settings.signals == Choice::kUnset && unit->has_main != 0;
  if (by_default || settings.signals == Choice::kOn) startCatchingSignals();
  currentThread();
}

void endProcess(Ending ending) {
  if (!isOwnProcess()) return;
  if (ending.kind == EndingKind::kSignal) replace(dying_thread, 0, sys(SYS_gettid));
  yieldToFatalSignal();
  writeRun(ending);
  store(ended, true);
  removeLiveFile();
  yieldToFatalSignal();
}

bool isOwnProcess() { return sys(SYS_getpid) == process->pid; }

bool hasEnded() { return load(ended); }

uintptr_t onHook(abi::Hook hook, uintptr_t first, uintptr_t second) {
  if (load(stage) != Stage::kReady) return abi::answerWithoutRuntime(hook, second);
  const int saved = errno;
  const uintptr_t result = dispatch(hook, first, second);
  errno = saved;
  return result;
}

void report(Trouble trouble) {
  const uint64_t bit = uint64_t{1} << trouble;
  if ((load(process->troubles) & bit) != 0) return;
  const bool first = (__atomic_fetch_or(&process->troubles, bit, __ATOMIC_RELAXED) & bit) == 0;
  if (first && (trouble == kOutOfMemory || trouble == kTooManyUnits)) say(describe(trouble));
}

const char* hostName() { return machine.nodename; }

}  // namespace pathprof::rt
