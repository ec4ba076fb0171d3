// Two C++20 coroutines hand control to each other a million times, which overflows the stack unless
// each hand-over stays a tail call.
//
// RUN: %case
// RUN: %case 'all:-O2 -flto=thin -fuse-ld=lld' 'paths:-O2 -flto -fuse-ld=lld'
// CALLS: turn=1000000 released=2

#include <coroutine>
#include <cstdio>
#define NOINLINE extern "C" __attribute__((noinline))
static volatile long sink;
static std::coroutine_handle<> seat[2];

NOINLINE void turn(int who) { sink = sink + who + 1; }
NOINLINE void released() { sink = sink + 1; }
struct Task {
  struct promise_type {
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<> handle;
};
struct PassTo : std::suspend_always {
  int who;
  std::coroutine_handle<> await_suspend(std::coroutine_handle<>) noexcept { return seat[who]; }
};
struct Held {
  ~Held() { released(); }
};
static Task player(int me) {
  Held held;
  for (int i = 0; i < 500000; i++) {
    turn(me);
    co_await PassTo{{}, 1 - me};
  }
}
int main() {
  for (int i = 0; i < 2; i++) seat[i] = player(i).handle;
  seat[0].resume();
  // Player 0 has finished; player 1 is destroyed while suspended in its loop.
  std::printf("done %d %d\n", seat[0].done(), seat[1].done());
  for (auto handle : seat) handle.destroy();
  std::printf("%ld\n", sink);
}
