// C++ across units: inline functions that both have, constructors by their aliases, virtual calls
// that the link makes direct, exceptions through inlined code, and a coroutine.
//
// RUN: %shop
// DEFINE: %{build} = %cxx -std=c++20 -O2 -g -fvisibility=hidden -fverify-intermediate-code $flags
// DEFINE: %{both} = %{build} -Qunused-arguments -DLIBRARY -c %s -o library.o && %{build} %s library.o -o prog
// RUN: flags= && %{both} && baseline
// RUN: for flags in '-flto=thin %load' '-flto %load' \
// RUN:   -flto{=thin,}' -fwhole-program-vtables -fuse-ld=lld'; do %{both} && same || exit; done
//
// The profile still names the target of a call that was made direct and inlined.
// RUN: for flags in -flto{=thin,}' -fwhole-program-vtables %load'; do %{both} && same && \
// RUN:   pathprof-export --format=proftext -o - default.profpb | grep -x _ZNK5Shape4areaEv:91 || exit; done
#include <coroutine>
#include <cstdio>

inline volatile int sink;

struct Shape {
  explicit Shape(int size);
  virtual ~Shape();
  virtual int area() const;
  int size;
};

struct Sequence {
  struct promise_type {
    Sequence get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(int value) { return sink = value, std::suspend_always(); }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<promise_type> handle;
};

Sequence upTo(int end);
int limited(int value);

[[gnu::noinline]] inline void shared(int times) {
  for (int i = 0; i < times; i++) sink = i;
}

#ifdef LIBRARY
Shape::Shape(int size) : size(size) { shared(size % 3); }
Shape::~Shape() { sink = 0; }
int Shape::area() const { return size % 2 != 0 ? size * size : sink; }

Sequence upTo(int end) {
  for (int i = 0; i < end; i++) co_yield i;
}

int limited(int value) {
  if (value > 90) throw value;
  return value;
}
#else
int main() {
  long all = 0;
  for (int i = 0; i < 100; i++) {
    Shape* volatile shape = new Shape(i);
    try {
      all += limited(i) + shape->area();
    } catch (int) {
      shared(2);
    }
    delete shape;
    const Sequence sequence = upTo(i % 4);
    while (!sequence.handle.done()) sequence.handle.resume();
    sequence.handle.destroy();
  }
  std::printf("%ld\n", all);
}
#endif
