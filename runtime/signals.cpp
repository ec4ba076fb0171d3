#include "runtime/signals.h"

#include "runtime/process.h"
#include "runtime/system.h"
#include "runtime/threads.h"

namespace pathprof::rt {
namespace {

constexpr uint32_t bit(int signal) { return uint32_t{1} << signal; }

constexpr uint32_t kCrashes = bit(SIGILL) | bit(SIGTRAP) | bit(SIGABRT) | bit(SIGBUS) |
                              bit(SIGFPE) | bit(SIGSEGV) | bit(SIGSYS);
constexpr uint32_t kRequests = bit(SIGHUP) | bit(SIGINT) | bit(SIGQUIT) | bit(SIGUSR1) |
                               bit(SIGUSR2) | bit(SIGPIPE) | bit(SIGALRM) | bit(SIGTERM) |
                               bit(SIGXCPU) | bit(SIGXFSZ);
constexpr int kSignals = 32;

uint32_t watched;
struct sigaction defaults[kSignals];  // With the flags and mask that each had.

bool isWatched(int signal) {
  return signal > 0 && signal < kSignals && (watched & bit(signal)) != 0;
}

void onFatalSignal(int signal, siginfo_t* info, void* /*context*/) {
  struct sigaction current;
  sigaction(signal, nullptr, &current);
  // A library took this for an earlier handler and passed the signal on. Had it found the default,
  // it would have gone on living, except after a crash.
  const bool passed_on = current.sa_sigaction != onFatalSignal;
  if (passed_on && (kCrashes & bit(signal)) == 0) return;

  endProcess({EndingKind::kSignal, signal});
  sigaction(signal, &defaults[signal], nullptr);
  const long pid = sys(SYS_getpid), tid = sys(SYS_gettid);
  if (passed_on || sys(SYS_rt_tgsigqueueinfo, pid, tid, signal, info) != 0) {
    sys(SYS_tgkill, pid, tid, signal);
  }
}

void catchIfDefault(int signal) {
  struct sigaction action;
  if (!isWatched(signal) || sigaction(signal, nullptr, &action) != 0) return;
  if (action.sa_handler != SIG_DFL) return;
  copyBytes(&defaults[signal], &action, sizeof action);
  action.sa_sigaction = onFatalSignal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
  sigfillset(&action.sa_mask);
  sigaction(signal, &action, nullptr);
}

}  // namespace

void startCatchingSignals() {
  if (watched != 0) return;
  // The first process of a container is not killed by a signal that it does not handle.
  watched = process->pid == 1 ? kCrashes : kCrashes | kRequests;
  catchDefaultSignals();
  if (this_thread.thread != nullptr) offerSignalStack(*this_thread.thread);
}

void catchDefaultSignals() {
  for (int signal = 1; signal < kSignals; signal++) catchIfDefault(signal);
}

void offerSignalStack(const Thread& thread) {
  stack_t stack;
  if (watched == 0 || sys(SYS_sigaltstack, 0, &stack) != 0) return;
  if ((stack.ss_flags & SS_DISABLE) == 0) return;
  const Bytes memory = signalStack(thread);
  stack = {const_cast<void*>(memory.data), 0, memory.size};
  sys(SYS_sigaltstack, &stack, 0);
}

void afterSigaction(int signal, struct sigaction* old) {
  if (isWatched(signal) && old != nullptr && old->sa_sigaction == onFatalSignal) {
    copyBytes(old, &defaults[signal], sizeof *old);
  }
  catchIfDefault(signal);
}

uintptr_t afterSignal(int signal, uintptr_t old_handler) {
  catchIfDefault(signal);
  const bool was_ours = old_handler == reinterpret_cast<uintptr_t>(onFatalSignal);
  return was_ours ? reinterpret_cast<uintptr_t>(SIG_DFL) : old_handler;
}

void afterSigaltstack(stack_t* old) {
  const Thread* thread = this_thread.thread;
  if (thread == nullptr) return;
  if (old != nullptr && old->ss_sp == signalStack(*thread).data) *old = {nullptr, SS_DISABLE, 0};
  offerSignalStack(*thread);
}

}  // namespace pathprof::rt
