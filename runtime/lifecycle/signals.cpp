#include "runtime/lifecycle/signals.h"

#include <ucontext.h>
#include <unistd.h>

#include "runtime/base/lock_free.h"
#include "runtime/lifecycle/ending.h"
#include "runtime/memory/arena.h"
#include "runtime/memory/this_process.h"
#include "runtime/output/output.h"
#include "runtime/record/signal_stack.h"
#include "runtime/system/libc.h"
#include "runtime/system/own_stack.h"
#include "runtime/system/signal_actions.h"
#include "runtime/system/system.h"

PATHPROF_SIGNAL_RETURN(pathprof_sigaction_return);

namespace pathprof::rt {
namespace {

constexpr uint32_t bit(int signal) { return uint32_t{1} << signal; }

// Real-time signals are left alone: libraries look among them for one that nobody handles.
constexpr uint32_t kCrashes = bit(SIGILL) | bit(SIGTRAP) | bit(SIGABRT) | bit(SIGBUS) |
                              bit(SIGFPE) | bit(SIGSEGV) | bit(SIGSYS);
constexpr uint32_t kRequests = bit(SIGHUP) | bit(SIGINT) | bit(SIGQUIT) | bit(SIGUSR1) |
                               bit(SIGUSR2) | bit(SIGPIPE) | bit(SIGALRM) | bit(SIGTERM) |
                               bit(SIGXCPU) | bit(SIGXFSZ);
constexpr int kSignals = 32;

uint32_t watched;
Action defaults[kSignals];  // With the flags and mask that each had.

// Each wrapper stands for one handler for good, so a library may keep it and call it later.
// Those after the ones that watch for an ending only keep increments whole.
constexpr unsigned kEndingWrappers = 8;
constexpr unsigned kWrappers = kEndingWrappers + (kSignalsSplitIncrements ? 32 : 0);
Handler wrapped[kWrappers];

bool isIn(uint32_t set, int signal) {
  return signal > 0 && signal < kSignals && (set & bit(signal)) != 0;
}

// The first process of a container is not killed by a signal that it does not handle.
uint32_t fatalSignals() { return process->pid == 1 ? kCrashes : kCrashes | kRequests; }

bool isImmediateExit(Handler handler) {
  const auto address = reinterpret_cast<uintptr_t>(handler);
  return address == reinterpret_cast<uintptr_t>(_exit) ||
         address == reinterpret_cast<uintptr_t>(_Exit);
}

void onFatalSignal(int signal, siginfo_t* info, void* context);

void dieOf(int signal, siginfo_t* info, ucontext_t* context) {
  Action current = {};
  changeAction(signal, nullptr, &current);
  // A library took this for an earlier handler and passed the signal on. Had it found the default,
  // it would have gone on living, except after a crash.
  const bool passed_on = current.handler != onFatalSignal && !current.isDefault();
  if (passed_on && !isIn(kCrashes, signal)) return;

  endProcess({EndingKind::kSignal, signal});
  changeAction(signal, &defaults[signal], nullptr);
  const long pid = sys(SYS_getpid), tid = sys(SYS_gettid);
  if (current.handler != onFatalSignal) {
    sys(SYS_tgkill, pid, tid, signal);
    return;
  }
  // The mask that comes back may block it, as after sigsuspend.
  *reinterpret_cast<uint64_t*>(&context->uc_sigmask) &= ~uint64_t{bit(signal) >> 1};
  if (sys(SYS_rt_tgsigqueueinfo, pid, tid, signal, info) != 0) sys(SYS_tgkill, pid, tid, signal);
}

void onFatalSignal(int signal, siginfo_t* info, void* context) {
  onOwnStack([&] { dieOf(signal, info, static_cast<ucontext_t*>(context)); });
}

[[gnu::noinline]] void beforeHandler(int signal, Handler handler) {
  if (isImmediateExit(handler)) return endProcess({EndingKind::kImmediateExit, signal});
  onOwnStack([&] { watchSignal(signal); });
}

// A library may call a handler that it has found, and then no signal's frame is on the stack.
[[gnu::noinline]] void restartSplitIncrement(uintptr_t stack, const void* return_address) {
  if (!isReadable(return_address) || !isSignalReturn(static_cast<const char*>(return_address))) {
    return;
  }
  const SplitIncrement increment(stack, isReadable);
  if (increment.counter != 0 && isAllocated(increment.counter)) increment.restart();
}

// A wrapper jumps here, so this has the stack and the return address that the kernel gave.
[[gnu::noinline]] void callHandler(int signal, siginfo_t* info, void* context, unsigned index) {
  const Handler handler = load(wrapped[index]);
  if (kSignalsSplitIncrements && !isIn(kCrashes, signal)) {
    restartSplitIncrement(PATHPROF_CALLER_STACK, __builtin_return_address(0));
  }
  if (index >= kEndingWrappers) return handler(signal, info, context);
  beforeHandler(signal, handler);
  if (signal != SIGABRT) return handler(signal, info, context);
  handler(signal, info, context);
  // If the program outlives a SIGABRT, a later run gives its true ending.
  writeRun({EndingKind::kSignal, SIGABRT});
}

template <unsigned kIndex>
void wrapper(int signal, siginfo_t* info, void* context) {
  callHandler(signal, info, context, kIndex);
}

template <typename Index, Index... kIndices>
struct Wrappers {
  static constexpr Handler kAll[] = {wrapper<kIndices>...};
};
constexpr const Handler* kWrapperOf = __make_integer_seq<Wrappers, unsigned, kWrappers>::kAll;

// The handler that the program would find in the place of this one.
Handler unwrap(Handler handler) {
  for (unsigned i = 0; i < kWrappers; i++) {
    if (handler == kWrapperOf[i]) return load(wrapped[i]);
  }
  return handler == onFatalSignal ? nullptr : handler;
}

// Takes one of the wrappers from `first` up to `end`. Returns `found` once those are used up.
Handler wrap(Handler found, unsigned first, unsigned end) {
  const Handler handler = unwrap(found);
  for (unsigned i = first; i < end; i++) {
    if (replace(wrapped[i], nullptr, handler) || load(wrapped[i]) == handler) return kWrapperOf[i];
  }
  return found;
}

// Another thread may have set an action since `found` was read, which must stand.
void replaceAction(int signal, const Action& action, Handler found) {
  if (action.handler == found) return;
  Action replaced = action;
  changeAction(signal, &action, &replaced);
  if (replaced.handler != found) changeAction(signal, &replaced, nullptr);
}

// A crash never comes from the middle of an increment.
void keepIncrementsWhole(int signal) {
  if (!kSignalsSplitIncrements || watched == 0 || isIn(kCrashes, signal) || !isOwnProcess()) return;
  Action action;
  if (!changeAction(signal, nullptr, &action) || action.isDefault() || action.ignores()) return;
  const Handler found = action.handler;
  if (unwrap(found) == found) action.handler = wrap(found, kEndingWrappers, kWrappers);
  replaceAction(signal, action, found);
}

bool needsWrapper(int signal, const Action& action) {
  if (action.ignores() || action.handler == onFatalSignal) return false;
  return signal == SIGABRT || (action.flags & SA_RESETHAND) != 0 || isImmediateExit(action.handler);
}

// A handler that could not send its signal again would change how the program ends.
template <typename Permits>
bool canCatchSignals(Permits permits) {
  const auto pid = process->pid;
  bool can = permits(systemCall(SYS_rt_sigreturn)) && permits(systemCall(SYS_getpid)) &&
             permits(systemCall(SYS_gettid));
  for (int signal = 1; can && signal < kSignals; signal++) {
    if (!isIn(fatalSignals(), signal)) continue;
    can =
        permits(systemCall(SYS_rt_sigaction, signal, defaults, defaults, sizeof defaults->mask)) &&
        permits(systemCall(SYS_tgkill, pid, pid, signal));
  }
  return can;
}

}  // namespace

void watchSignal(int signal) {
  // A child of vfork has its own actions, but its parent's memory.
  if (!isIn(watched, signal) || !isOwnProcess()) return;
  Action action;
  if (!changeAction(signal, nullptr, &action)) return;
  const Handler found = action.handler;
  if (action.isDefault()) {
    defaults[signal] = action;
    action.handler = onFatalSignal;
    action.flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART | kHasRestorer;
    action.restorer = pathprof_sigaction_return;
    action.mask = ~uint64_t{0};
  } else if (needsWrapper(signal, action)) {
    action.handler = wrap(found, 0, kEndingWrappers);
  }
  replaceAction(signal, action, found);
}

bool startCatchingSignals() {
  if (watched != 0) return true;
  if (!canCatchSignals(isPermitted)) return report(kNoSignals), false;
  watched = fatalSignals();
  for (int signal = 1; signal < kSignals; signal++) watchSignal(signal);
  startOfferingSignalStacks();
  return true;
}

bool stopCatchingSignalsFor(const Filter& filter) {
  if (watched == 0 || canCatchSignals([&](const SystemCall& call) { return filter.permits(call); }))
    return false;
  watched = 0;
  for (int signal = 1; signal < kSignals; signal++) {
    Action action;
    if (!changeAction(signal, nullptr, &action) || unwrap(action.handler) == action.handler)
      continue;
    action.handler = unwrap(action.handler);
    changeAction(signal, action.isDefault() ? &defaults[signal] : &action, nullptr);
  }
  return true;
}

void catchSignalsInChild() {
  if (watched == 0 || watched == fatalSignals()) return;
  watched = fatalSignals();
  for (int signal = 1; signal < kSignals; signal++) {
    Action action;
    if (!isIn(kRequests, signal) || !changeAction(signal, nullptr, &action)) continue;
    if (action.handler == onFatalSignal) changeAction(signal, &defaults[signal], nullptr);
    watchSignal(signal);
  }
}

void beforeAbort() {
  Action action;
  if (watched == 0 || !changeAction(SIGABRT, nullptr, &action)) return;
  action.ignores() ? endProcess({EndingKind::kSignal, SIGABRT}) : watchSignal(SIGABRT);
}

// The call may not have been the C library's. But `old` is written only if it holds an address that
// nothing but the kernel could have put there.
void afterSigaction(int signal, struct sigaction* old) {
  const Handler seen = isReadable(old) ? old->sa_sigaction : nullptr;
  if (seen == onFatalSignal && isIn(~0U, signal)) {
    old->sa_flags = static_cast<int>(defaults[signal].flags);
    old->sa_restorer = defaults[signal].restorer;
    copyBytes(&old->sa_mask, &defaults[signal].mask, sizeof defaults[signal].mask);
  }
  if (unwrap(seen) != seen) old->sa_sigaction = unwrap(seen);
  watchSignal(signal);
  keepIncrementsWhole(signal);
}

uintptr_t afterSignal(int signal, uintptr_t old_handler) {
  watchSignal(signal);
  keepIncrementsWhole(signal);
  return reinterpret_cast<uintptr_t>(unwrap(reinterpret_cast<Handler>(old_handler)));
}

}  // namespace pathprof::rt
