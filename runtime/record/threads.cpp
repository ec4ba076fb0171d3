#include "runtime/record/threads.h"

#include <errno.h>

#include "runtime/base/lock_free.h"
#include "runtime/memory/arena.h"
#include "runtime/memory/this_process.h"
#include "runtime/record/charging.h"
#include "runtime/record/journal.h"
#include "runtime/record/locks.h"
#include "runtime/record/nodes.h"
#include "runtime/record/signal_stack.h"
#include "runtime/system/libc.h"
#include "runtime/system/settings.h"
#include "runtime/system/system.h"

namespace pathprof::rt {

namespace {

// Later threads share a ThreadProfile with those that had the same memory, so that memory follows
// the number of threads alive.
constexpr uint64_t kSeparateProfiles = 256;

// They also do once the trees of the threads that have ended take this many times the cap on one.
constexpr uint64_t kCapsForEndedThreads = 4;

// Other destructors may still run instrumented code, so the thread keeps its memory until the
// kernel no longer knows it.
void endThread(void* /*value*/) {
  Thread& thread = *this_thread.thread;
  settle(thread);
  readName(thread);
  if (thread.journal != nullptr) noteEvent(*thread.journal, EventKind::kEnd, nullptr);
  store(thread.state, ThreadState::kEnded);
}

Thread* reuseThread() {
  for (Thread* thread = load(process->threads); thread != nullptr; thread = thread->next) {
    if (load(thread->state) != ThreadState::kEnded) continue;
    const uint32_t tid = load(thread->tid);
    if (sys(SYS_tgkill, process->pid, tid, 0) == -ESRCH && replace(thread->tid, tid, 0)) {
      store(thread->state, ThreadState::kStarting);
      return thread;
    }
  }
  return nullptr;
}

Thread* newThread() {
  char* memory = mapMemory(kSignalStackSize + sizeof(abi::ThreadHead));
  if (memory == nullptr) return report(kOutOfMemory), nullptr;
  Arena cold = {};
  auto* thread = allocate<Thread>(cold);
  if (thread == nullptr)
    return unmapMemory(memory, kSignalStackSize + sizeof(abi::ThreadHead)), nullptr;
  thread->cold = cold;
  thread->head = reinterpret_cast<abi::ThreadHead*>(memory + kSignalStackSize);
  push(process->threads, thread);
  return thread;
}

bool hasRoomForAnotherTree() {
  uint64_t bytes = 0;
  for (const ThreadProfile* each = load(process->profiles); each != nullptr; each = each->next) {
    if (each->thread->profile != each || load(each->thread->state) != ThreadState::kRunning) {
      bytes += each->tree_bytes + (each->journal != nullptr ? each->journal->bytes : 0);
    }
  }
  return bytes < kCapsForEndedThreads * settings.tree_bytes;
}

ThreadProfile* profileFor(Thread& thread, uint32_t tid) {
  const bool main = tid == process->pid && tid != 0;
  const bool separate =
      main || (fetchAdd(process->profile_count, 1) < kSeparateProfiles && hasRoomForAnotherTree());
  if (!separate && thread.shared_profile != nullptr) return thread.shared_profile;
  auto* profile = allocate<ThreadProfile>(thread.cold);
  if (profile == nullptr) return nullptr;
  profile->thread = &thread;
  profile->main = main;
  if (separate) {
    profile->tid = tid;
  } else {
    copyBytes(profile->name, "other threads", sizeof "other threads");
    thread.shared_profile = profile;
  }
  push(process->profiles, profile);
  return profile;
}

}  // namespace

void startThreads() { setUpPlaceholders(); }

[[gnu::noinline]] Thread* attachThread() {
  const SignalsBlocked blocked;
  if (this_thread.thread != nullptr) return this_thread.thread;
  Thread* thread = reuseThread();
  if (thread == nullptr) thread = newThread();
  if (thread == nullptr) return nullptr;
  // Where the kernel may not be asked, the first thread is taken for the main one.
  uint32_t tid = threadId();
  if (tid == 0 && load(process->profiles) == nullptr) tid = process->pid;
  ThreadProfile* profile = profileFor(*thread, tid);
  if (profile == nullptr) return nullptr;
  fetchAdd(profile->threads, 1);
  thread->profile = profile;
  thread->head->cursor = profile->root != nullptr ? firstSiteOf(*profile->root) : no_head.cursor;
  thread->position = profile->root != nullptr ? profile->root->frame(0).record : nullptr;
  this_thread = {thread->head, thread};
  store(thread->tid, tid);
  readName(*thread);
  startTiming(*thread);
  openJournal(*thread);
  store(thread->state, ThreadState::kRunning);
  offerSignalStack(*thread);
  keepingVectorRegisters([] { callAtThreadEnd(endThread); });
  return thread;
}

void settleThreads(const Piece& piece) {
  for (Thread* thread = load(process->threads); thread != nullptr; thread = thread->next) {
    if (load(thread->state) != ThreadState::kRunning || !piece.has(thread)) continue;
    settle(*thread, /*can_wait=*/piece.is_periodic);
    readName(*thread);
  }
}

void distrustLibraryNames() {
  for (Thread* thread = load(process->threads); thread != nullptr; thread = thread->next) {
    if (load(thread->state) == ThreadState::kRunning) suspendFastPaths(*thread);
  }
}

void keepOnlyThisThread() {
  Thread* self = this_thread.thread;
  for (Module* module = process->modules; module != nullptr; module = module->next) {
    CounterBlock* own = module->blocks;
    while (own != nullptr && own->thread != self) own = own->next;
    if (own != nullptr && own->next != nullptr) own->next = nullptr;
    if (module->blocks != own) module->blocks = own;
  }
  process->threads = self;
  process->profiles = self != nullptr ? self->profile : nullptr;
  process->generation++;
  forgetParentsWaiters();
  if (self == nullptr) return;
  self->next = nullptr;
  self->shared_profile = nullptr;
  self->profile->next = nullptr;
  self->profile->main = 1;
  self->profile->tid = self->tid = process->pid;
  self->profile->records = nullptr;
  self->profile->journal = nullptr;
  startTiming(*self);
  openJournal(*self);
  suspendFastPaths(*self);
}

}  // namespace pathprof::rt
