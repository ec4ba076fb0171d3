// A long wait names its lock, and the stack that held that longest, even at a call that has been
// short a hundred thousand times.
//
// RUN: %scratch && for flags in -O2 -O0 '-Os -static'; do rm -f default.profpb && \
// RUN:   %cxx $flags -pthread %s -o prog && PATHPROF_TRACE=1 ./prog && %packets ALL || exit; done
// RUN: rm default.profpb && PATHPROF_FIBERS=1 %cxx -O2 -pthread %s -o prog
// RUN: PATHPROF_TRACE=1 ./prog && %packets ALL
//
// ALL: (by := lambda name: next(w for w in waits if name in w.stack.split(";"))) is not None
// ALL: (w := by("use_table")).lock.symbol == "_ZL5table" and w.lock.offset == 8 and w.ns >= 10 * ms
// ALL: "hold_table" in w.releaser and w.releaser.endswith(";pthread_mutex_unlock") and w.releaser_tid
// ALL: by("read_settings").kind == "READ" and "write_settings" in by("read_settings").releaser
// ALL: by("write_settings").kind == "WRITE" and "read_settings" in by("write_settings").releaser
// ALL: not (w := by("use_queue")).lock.symbol and w.lock.address and "hold_and_wait" in w.releaser
//
// Three wait for the table at once, and each blames its holder, however many turns the others
// then take.
// ALL: sum(w.waits for w in waits if "hold_table" in w.releaser and w.ns >= 10 * ms) == 3
// ALL: sum(len(trace.all("waits")) for trace in traces) == sum(w.waits for w in waits)
//
// A thread that is still waiting says for what.
// ALL: [each.open_wait.lock.symbol for each in traces if each.open_wait] == ["_ZL5table"]
#include <unistd.h>

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <shared_mutex>
#include <thread>

#define NOINLINE extern "C" __attribute__((noinline))

static struct {
  long size;
  std::mutex mutex;
} table;
static std::shared_mutex settings;
static std::condition_variable changed;
static std::atomic<int> waiting;

// Runs with a lock held, and returns once the others have been waiting for a while.
static void holdFor(int others) {
  waiting = -others;
  while (waiting != 0) usleep(100);
  usleep(50000);
}

template <typename Wait>
static std::thread contend(Wait wait) {
  return std::thread([wait] {
    for (int seen = 0; (seen = waiting) >= 0 || !waiting.compare_exchange_weak(seen, seen + 1);) {
      usleep(100);
    }
    wait();
  });
}

NOINLINE void use_table(bool is_slow) { std::lock_guard(table.mutex), is_slow&& usleep(1); }
NOINLINE void hold_table() { std::lock_guard(table.mutex), holdFor(3); }
NOINLINE void read_settings(int others) {
  std::shared_lock{settings}, others ? holdFor(others) : void();
}
NOINLINE void write_settings(int others) {
  std::lock_guard{settings}, others ? holdFor(others) : void();
}
NOINLINE void use_queue(std::mutex* mutex) { std::lock_guard{*mutex}, changed.notify_one(); }

NOINLINE void hold_and_wait(std::mutex* mutex) {
  std::unique_lock lock(*mutex);
  holdFor(1);
  changed.wait(lock);
}

int main() {
  std::atomic<int> warm = 0;
  const auto user = [&] {
    for (int i = 0; i <= 100000; i++) {
      if (i == 100000) {
        for (warm++; waiting >= 0;) usleep(100);
        waiting++;
      }
      use_table(false);
    }
    for (int i = 0; i < 20; i++) use_table(true);
  };
  std::thread threads[3];
  for (int i = 0; i < 3; i++) {
    threads[i] = std::thread(user);
    while (warm <= i) usleep(100);
  }
  hold_table();
  for (std::thread& thread : threads) thread.join();

  threads[0] = contend([] { read_settings(0); }), write_settings(1), threads[0].join();
  threads[0] = contend([] { write_settings(0); }), read_settings(1), threads[0].join();
  auto* queue = new std::mutex;
  threads[0] = contend([=] { use_queue(queue); }), hold_and_wait(queue), threads[0].join();

  table.mutex.lock();
  contend([] { table.mutex.lock(); }).detach();
  holdFor(1);
}
