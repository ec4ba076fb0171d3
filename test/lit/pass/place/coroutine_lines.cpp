// A line that suspends counts once each time, however the coroutine goes on.
//
// RUN: %case "all:-O0 -g" "paths:-O0 -g" "edges:-O0 -g" "all:-O2 -g" "paths:-O2 -g" "edges:-O2 -g"
// EXPECT: unfinished_paths == 0
// EXPECT: all(v["certainty"] == "exact" for g in functions for v in g.get("variants", []))
#include <coroutine>

volatile int a;

struct Task {
  struct promise_type {
    // It is not yet a Task, so it is converted on the way back to the caller.
    std::coroutine_handle<promise_type> get_return_object() {
      return std::coroutine_handle<promise_type>::from_promise(*this);
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    auto final_suspend() noexcept {
      struct GoOn : std::suspend_always {
        std::coroutine_handle<> next;
        std::coroutine_handle<> await_suspend(std::coroutine_handle<>) noexcept { return next; }
      };
      return GoOn{{}, waiter};
    }
    std::suspend_always yield_value(int) { return {}; }
    void return_void() {}
    void unhandled_exception() {}

    std::coroutine_handle<> waiter = std::noop_coroutine();
  };

  Task(std::coroutine_handle<promise_type> made) : handle(made) {}
  ~Task() { handle.destroy(); }

  bool await_ready() { return false; }
  std::coroutine_handle<> await_suspend(std::coroutine_handle<> waiter) {
    handle.promise().waiter = waiter;
    return handle;
  }
  void await_resume() {}

  std::coroutine_handle<promise_type> handle;
};

struct Perhaps : std::suspend_always {
  bool suspends;
  bool await_suspend(std::coroutine_handle<>) { return suspends; }
};

Task count(int limit) {
  for (int i = 0; i < limit; i++) {
    co_yield i;  // ran 13, always
    a = 1;       // ran 12, always
  }
  a = 2;  // ran 1, always
}

Task child() {
  a = 3;  // ran 6, always
  co_return;
}

Task parent() {
  for (int i = 0; i < 6; i++) {
    co_await child();                  // ran 6, always
    co_await Perhaps{{}, i % 2 == 0};  // ran 6, always
    a = 4;                             // ran 6, always
  }
}

void resume(const Task& task, int most) {
  for (; most > 0 && !task.handle.done(); most--) task.handle.resume();
}

int main() {
  resume(count(10), 100);
  resume(count(10), 3);  // It is destroyed while suspended.
  resume(parent(), 100);
}
