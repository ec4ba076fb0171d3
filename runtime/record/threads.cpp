#include "runtime/record/threads.h"

#include <errno.h>
#include <pthread.h>
#include <sys/prctl.h>

#include "runtime/memory/arena.h"
#include "runtime/system/clock.h"
#include "runtime/base/lock_free.h"
#include "runtime/lifecycle/process.h"
#include "runtime/lifecycle/signals.h"
#include "runtime/system/system.h"
#include "runtime/base/text.h"
#include "runtime/record/timing.h"

namespace pathprof::rt {

abi::ThreadHead no_head;
constinit thread_local ThreadWords this_thread = {&no_head, nullptr};

namespace {

// Later threads share a Life with those that had the same memory, so that memory follows the number
// of threads alive.
constexpr uint64_t kSeparateLives = 256;

// A handler of the program's that asks for a signal stack, where it set up none, runs on this one.
constexpr size_t kSignalStackSize = size_t{512} << 10;

pthread_key_t end_key;
bool has_end_key;

// Other destructors may still run instrumented code, so the thread keeps its memory until the
// kernel no longer knows it.
void endThread(void* /*value*/) {
  Thread& thread = *this_thread.thread;
  settle(thread);
  readName(thread);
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

Life* lifeFor(Thread& thread, uint32_t tid) {
  const bool main = tid == process->pid;
  const bool separate = main || fetchAdd(process->life_count, 1) < kSeparateLives;
  if (!separate && thread.shared_life != nullptr) return thread.shared_life;
  auto* life = allocate<Life>(thread.cold);
  if (life == nullptr) return nullptr;
  life->thread = &thread;
  life->main = main;
  if (separate) {
    life->tid = tid;
  } else {
    copyBytes(life->name, "other threads", sizeof "other threads");
    thread.shared_life = life;
  }
  push(process->lives, life);
  return life;
}

}  // namespace

void startThreads() {
  no_head.cursor = reinterpret_cast<abi::Slot*>(&no_head);
  has_end_key = pthread_key_create(&end_key, endThread) == 0;
}

[[gnu::noinline]] Thread* attachThread() {
  const SignalsBlocked blocked;
  if (this_thread.thread != nullptr) return this_thread.thread;
  Thread* thread = reuseThread();
  if (thread == nullptr) thread = newThread();
  if (thread == nullptr) return nullptr;
  const uint32_t tid = sys(SYS_gettid);
  Life* life = lifeFor(*thread, tid);
  if (life == nullptr) return nullptr;
  fetchAdd(life->threads, 1);
  thread->life = life;
  thread->head->cursor = life->root != nullptr ? life->root : no_head.cursor;
  this_thread = {thread->head, thread};
  store(thread->tid, tid);
  readName(*thread);
  startTiming(*thread);
  store(thread->state, ThreadState::kRunning);
  offerSignalStack(*thread);
  if (has_end_key) keepingVectorRegisters([&] { pthread_setspecific(end_key, thread); });
  return thread;
}

void readName(Thread& thread) {
  Life& life = *thread.life;
  if (life.tid == 0) return;
  if (&thread == this_thread.thread) {
    sys(SYS_prctl, PR_GET_NAME, life.name);
    return;
  }
  Text<48> path;
  (path << "/proc/self/task/").number(thread.tid) << "/comm";
  const size_t size = readFile(path.string(), life.name, sizeof life.name);
  if (size != 0) life.name[size - 1] = '\0';
}

Bytes signalStack(const Thread& thread) {
  return {reinterpret_cast<char*>(thread.head) - kSignalStackSize, kSignalStackSize};
}

void settleThreads() {
  for (Thread* thread = load(process->threads); thread != nullptr; thread = thread->next) {
    if (load(thread->state) != ThreadState::kRunning) continue;
    settle(*thread);
    readName(*thread);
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
  process->lives = self != nullptr ? self->life : nullptr;
  if (self == nullptr) return;
  self->next = nullptr;
  self->shared_life = nullptr;
  self->life->next = nullptr;
  self->life->main = 1;
  self->life->tid = self->tid = process->pid;
  startTiming(*self);
}

}  // namespace pathprof::rt
