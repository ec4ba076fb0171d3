// A reader waits for each of two locks, which a writer holds while it sleeps.
#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <mutex>
#include <shared_mutex>
#include <thread>

std::mutex journal;
std::shared_mutex catalog;
std::atomic<int> step;

void reach(int wanted) {
  while (step != wanted) usleep(100);
}

[[gnu::noinline]] void flush() {
  const std::lock_guard held(journal);
  step = 1;
  reach(2);
  usleep(300000);
}

[[gnu::noinline]] void rebuild() {
  const std::unique_lock held(catalog);
  step = 3;
  reach(4);
  usleep(100000);
}

[[gnu::noinline]] void append() {
  reach(1);
  step = 2;
  const std::lock_guard held(journal);
}

[[gnu::noinline]] void lookup() {
  reach(3);
  step = 4;
  const std::shared_lock held(catalog);
}

int main() {
  std::thread writer([] {
    pthread_setname_np(pthread_self(), "writer");
    flush();
    rebuild();
  });
  append();
  lookup();
  writer.join();
}
