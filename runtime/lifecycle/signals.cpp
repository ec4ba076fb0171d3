#include "runtime/lifecycle/signals.h"

#include <ucontext.h>
#include <unistd.h>

#include "runtime/base/lock_free.h"
#include "runtime/lifecycle/ending.h"
#include "runtime/memory/this_process.h"
#include "runtime/output/output.h"
#include "runtime/record/signal_stack.h"
#include "runtime/system/own_stack.h"
#include "runtime/system/system.h"

// Under this name, neither the program nor a sanitizer stands in for it.
extern "C" int libcSigaction(int signal, const struct sigaction* action,
                             struct sigaction* old) asm("__sigaction");

namespace pathprof::rt {
namespace {

using Handler = void (*)(int, siginfo_t*, void*);

constexpr uint32_t bit(int signal) { return uint32_t{1} << signal; }

// Real-time signals are left alone: libraries look among them for one that nobody handles.
constexpr uint32_t kCrashes = bit(SIGILL) | bit(SIGTRAP) | bit(SIGABRT) | bit(SIGBUS) |
                              bit(SIGFPE) | bit(SIGSEGV) | bit(SIGSYS);
constexpr uint32_t kRequests = bit(SIGHUP) | bit(SIGINT) | bit(SIGQUIT) | bit(SIGUSR1) |
                               bit(SIGUSR2) | bit(SIGPIPE) | bit(SIGALRM) | bit(SIGTERM) |
                               bit(SIGXCPU) | bit(SIGXFSZ);
constexpr int kSignals = 32;

uint32_t watched;
struct sigaction defaults[kSignals];  // With the flags and mask that each had.

// Each wrapper stands for one handler for good, so a library may keep it and call it later.
constexpr unsigned kWrappers = 8;
Handler wrapped[kWrappers];

bool isIn(uint32_t set, int signal) {
  return signal > 0 && signal < kSignals && (set & bit(signal)) != 0;
}

// The first process of a container is not killed by a signal that it does not handle.
uint32_t fatalSignals() { return process->pid == 1 ? kCrashes : kCrashes | kRequests; }

bool isImmediateExit(Handler handler) {
  const auto address = reinterpret_cast<uintptr_t>(handler);
  return address == reinterpret_cast<uintptr_t>(_exit);
}

void onFatalSignal(int signal, siginfo_t* info, void* context);

void dieOf(int signal, siginfo_t* info, ucontext_t* context) {
  struct sigaction current;
  libcSigaction(signal, nullptr, &current);
  // A library took this for an earlier handler and passed the signal on. Had it found the default,
  // it would have gone on living, except after a crash.
  const bool passed_on = current.sa_sigaction != onFatalSignal && current.sa_handler != SIG_DFL;
  if (passed_on && !isIn(kCrashes, signal)) return;

  endProcess({EndingKind::kSignal, signal});
  libcSigaction(signal, &defaults[signal], nullptr);
  const long pid = sys(SYS_getpid), tid = sys(SYS_gettid);
  if (current.sa_sigaction != onFatalSignal) {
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

// If the program outlives a SIGABRT, a later run gives its true ending.
[[gnu::noinline]] void callHandler(int signal, siginfo_t* info, void* context, Handler handler) {
  beforeHandler(signal, handler);
  if (signal != SIGABRT) return handler(signal, info, context);
  handler(signal, info, context);
  writeRun({EndingKind::kSignal, SIGABRT});
}

template <unsigned kIndex>
void wrapper(int signal, siginfo_t* info, void* context) {
  callHandler(signal, info, context, load(wrapped[kIndex]));
}

constexpr Handler kWrapperOf[kWrappers] = {wrapper<0>, wrapper<1>, wrapper<2>, wrapper<3>,
                                           wrapper<4>, wrapper<5>, wrapper<6>, wrapper<7>};

// Returns the handler itself once the wrappers are used up.
Handler wrap(Handler handler) {
  for (unsigned i = 0; i < kWrappers; i++) {
    if (handler == kWrapperOf[i]) break;
    if (replace(wrapped[i], nullptr, handler) || load(wrapped[i]) == handler) return kWrapperOf[i];
  }
  return handler;
}

// The handler that the program would find in the place of this one.
Handler unwrap(Handler handler) {
  for (unsigned i = 0; i < kWrappers; i++) {
    if (handler == kWrapperOf[i]) return load(wrapped[i]);
  }
  return handler == onFatalSignal ? nullptr : handler;
}

bool needsWrapper(int signal, const struct sigaction& action) {
  if (action.sa_handler == SIG_IGN || action.sa_sigaction == onFatalSignal) return false;
  return signal == SIGABRT || (action.sa_flags & SA_RESETHAND) != 0 ||
         isImmediateExit(action.sa_sigaction);
}

}  // namespace

void watchSignal(int signal) {
  // A child of vfork has its own actions, but its parent's memory.
  if (!isIn(watched, signal) || !isOwnProcess()) return;
  struct sigaction action;
  if (libcSigaction(signal, nullptr, &action) != 0) return;
  const Handler found = action.sa_sigaction;
  if (action.sa_handler == SIG_DFL) {
    copyBytes(&defaults[signal], &action, sizeof action);
    action.sa_sigaction = onFatalSignal;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
    sigfillset(&action.sa_mask);
  } else if (needsWrapper(signal, action)) {
    action.sa_sigaction = wrap(found);
  }
  if (action.sa_sigaction == found) return;
  // Another thread may have set an action since, which must stand.
  struct sigaction replaced;
  libcSigaction(signal, &action, &replaced);
  if (replaced.sa_sigaction != found) libcSigaction(signal, &replaced, nullptr);
}

void startCatchingSignals() {
  if (watched != 0) return;
  watched = fatalSignals();
  for (int signal = 1; signal < kSignals; signal++) watchSignal(signal);
  startOfferingSignalStacks();
}

void catchSignalsInChild() {
  if (watched == 0 || watched == fatalSignals()) return;
  watched = fatalSignals();
  for (int signal = 1; signal < kSignals; signal++) {
    struct sigaction action;
    if (!isIn(kRequests, signal) || libcSigaction(signal, nullptr, &action) != 0) continue;
    if (action.sa_sigaction == onFatalSignal) libcSigaction(signal, &defaults[signal], nullptr);
    watchSignal(signal);
  }
}

void beforeAbort() {
  struct sigaction action;
  if (watched == 0 || libcSigaction(SIGABRT, nullptr, &action) != 0) return;
  action.sa_handler == SIG_IGN ? endProcess({EndingKind::kSignal, SIGABRT}) : watchSignal(SIGABRT);
}

void afterSigaction(int signal, struct sigaction* old) {
  if (old != nullptr && old->sa_sigaction == onFatalSignal && isIn(~0U, signal)) {
    copyBytes(old, &defaults[signal], sizeof *old);
  }
  if (old != nullptr) old->sa_sigaction = unwrap(old->sa_sigaction);
  watchSignal(signal);
}

uintptr_t afterSignal(int signal, uintptr_t old_handler) {
  watchSignal(signal);
  return reinterpret_cast<uintptr_t>(unwrap(reinterpret_cast<Handler>(old_handler)));
}

}  // namespace pathprof::rt
