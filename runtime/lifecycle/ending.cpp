#include "runtime/lifecycle/ending.h"

#include "runtime/base/lock_free.h"
#include "runtime/lifecycle/fork.h"
#include "runtime/memory/live_file.h"
#include "runtime/memory/this_process.h"
#include "runtime/output/output.h"
#include "runtime/system/libc.h"
#include "runtime/system/system.h"

namespace pathprof::rt {
namespace {

bool has_handlers;
bool destructor_is_due;
bool is_exiting;

// musl does not tell its exit handlers the status. It is known if instrumented code gave it.
Ending seen_ending = {EndingKind::kExitUnseen, 0};

uint32_t dying_thread;  // The one that is writing the profile for a fatal signal.

// Writing takes a while, in which another thread must not end the process in its own way.
void yieldToFatalSignal() {
  const uint32_t dying = load(dying_thread);
  if (dying == 0 || dying == threadId()) return;
  // This ends with the process, unless a debugger withholds the signal.
  waitWhile([] { return load(dying_thread) != 0; });
  store(dying_thread, 0);
}

void onExit(void* /*unused*/, int status) {
  store(is_exiting, true);
  if (libc.kind == LibcKind::kMusl) return endProcess(seen_ending);
  if (!destructor_is_due) endProcess({EndingKind::kExit, status});
}

void onQuickExit(void* /*unused*/, int status) { endProcess({EndingKind::kQuickExit, status}); }

// No one exit hook runs last everywhere. A handler that is registered from a destructor runs after
// all destructors; the one that was registered at the start covers an exit before there are any.
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wglobal-constructors"
[[gnu::destructor]] void onDestruction() {
  destructor_is_due = false;
  if (has_handlers) libc.at_exit(onExit, nullptr, nullptr);
}
#pragma clang diagnostic pop

}  // namespace

void registerExitHandlers() {
  has_handlers = true;
  libc.at_exit(onExit, nullptr, nullptr);
  if (libc.at_quick_exit != nullptr) libc.at_quick_exit(onQuickExit, nullptr);
}

void expectDestructors() { destructor_is_due = true; }

void endProcess(Ending ending) {
  noticeUnseenFork();
  if (!isOwnProcess()) return;
  if (ending.kind == EndingKind::kSignal) replace(dying_thread, 0, threadId());
  yieldToFatalSignal();
  // Counts that cannot be written stay in the live file.
  if (writeLastRun(ending)) removeLiveFile();
  yieldToFatalSignal();
}

void noteExitStatus(int status) {
  if (isOwnProcess()) seen_ending = {EndingKind::kExit, status};
}

// A second exit, from a destructor or another thread, skips the handlers that have begun.
void beforeExit(int status) {
  noteExitStatus(status);
  if (isOwnProcess() && exchange(is_exiting, true)) endProcess({EndingKind::kExit, status});
}

void beforeLeaving(Ending ending) {
  if (!isOwnProcess()) return;
  yieldToFatalSignal();
  if (!writeRun(ending)) return;
  const Thread* threads = load(process->threads);
  pauseLiveFile(/*is_only_thread=*/threads == nullptr || threads->next == nullptr);
}

void afterStaying() {
  if (isOwnProcess()) resumeLiveFile();
}

void forgetParentsEnding() { dying_thread = 0; }

}  // namespace pathprof::rt
