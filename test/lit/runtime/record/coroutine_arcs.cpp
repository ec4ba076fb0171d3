// A coroutine's call and each resumption are counted on the arcs into it. Only the call is a call.
//
// RUN: %case 'all:-O2 -g'
// CALLS: numbers(int)=1
// EXPECT: stack("main;start();numbers(int)") == 1
// EXPECT: stack("main;drain(Generator);numbers(int)") == 101
#include <coroutine>

struct Generator {
  struct promise_type {
    Generator get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this).address()};
    }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(int) { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  void* frame;
};

[[gnu::noinline]] Generator numbers(int count) {
  for (int i = 0; i < count; i++) co_yield i;
}

[[gnu::noinline]] Generator start() { return numbers(100); }

[[gnu::noinline]] void drain(Generator generator) {
  while (!__builtin_coro_done(generator.frame)) __builtin_coro_resume(generator.frame);
}

int main() { drain(start()); }
