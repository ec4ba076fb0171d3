// Guards, clean-ups, casts and the code of system headers make no decisions, so the paths that
// differ only in those are one.
//
// RUN: %case "all:-O0 -g" "all:-O2 -g" "paths:-O1 -g"
//
// EXPECT: decisions_of("visit") == {"for (const int item : items)", "item == 3", "Flag(base).set()", "i % 2"}
// EXPECT: decided("for (const int item : items)") == {"next": 300, "done": 0}
// EXPECT: decided("i % 2") == {"yes": 25, "no": 25}
// EXPECT: told("fill(std::vector<int, std::allocator<int>>&, int)") == [(100, [])]
#include <string>
#include <vector>

volatile int last;
[[gnu::noinline]] int note(int value) { return last = value; }

struct First {
  virtual ~First() = default;
};
struct Base {
  int value = 0;
};
struct Derived : First, Base {};

struct Flag {
  [[gnu::noinline]] explicit Flag(const Base* base) : on(base != nullptr) {}
  [[gnu::noinline]] ~Flag() { note(0); }
  bool set() const { return on; }
  bool on;
};

extern "C" [[gnu::noinline]] void visit(const std::vector<int>& items, Derived* derived, int i) {
  static const int once = note(1);
  for (const int item : items) {
    const std::string text(item * 10, 'x');
    if (item == 3) break;
    note(once + text.size());
  }
  const Base* base = derived;
  if (Flag(base).set() && i % 2) note(2);
  delete[] new std::string[2];
  delete derived;
}

[[gnu::noinline]] void fill(std::vector<int>& items, int item) { items.push_back(item); }

int main() {
  std::vector<int> items;
  for (int i = 0; i < 100; i++) fill(items, i + 1);
  for (int i = 0; i < 100; i++) visit(items, i < 50 ? new Derived : nullptr, i);
}
