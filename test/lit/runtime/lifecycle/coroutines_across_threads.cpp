// Coroutines begin on one thread and go on on another, while the first keeps running the same code.
//
// RUN: %case all:-O2 edges:-O0 'all:-O2 -flto=thin -fuse-ld=lld'
// CALLS: step=40000 odd=20000
// EXPECT: f("traveller(int)")["calls"] == 2
#include <pthread.h>
#include <stdio.h>

#include <coroutine>
#define NOINLINE extern "C" __attribute__((noinline))
static thread_local volatile int sink;
static std::coroutine_handle<> handles[2];
static pthread_barrier_t swapped;

struct Task {
  struct promise_type {
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<> handle;
};

NOINLINE void step() { sink = 1; }
NOINLINE void odd() { sink = 2; }

Task traveller(int steps) {
  for (;;) {
    for (int i = 0; i < steps; i++) {
      step();
      if (i % 2 != 0) odd();
    }
    co_await std::suspend_always{};
  }
}

static void* drive(void* second) {
  for (int round = 0; round < 20; round++) {
    handles[(round + (second != nullptr)) % 2].resume();
    pthread_barrier_wait(&swapped);
  }
  return nullptr;
}

int main(int argc, char**) {
  pthread_t thread;
  pthread_barrier_init(&swapped, nullptr, 2);
  for (auto& handle : handles) handle = traveller(1000 * argc).handle;
  pthread_create(&thread, nullptr, drive, &thread);
  drive(nullptr);
  pthread_join(thread, nullptr);
  for (auto handle : handles) handle.destroy();
}
