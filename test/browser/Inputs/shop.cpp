// A program with what real C++ has: containers, callbacks, templates, overloads, recursion,
// inlining, busy threads that share a lock, and idle ones. The tests find its lines by their
// comments.
#include <pthread.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#define NOINLINE __attribute__((noinline))

namespace shop {

volatile unsigned sink;

NOINLINE void spin(int rounds) {
  for (int i = 0; i < rounds; ++i) sink = sink * 31 + i;
}

// It is small enough to be inlined with no frame, and yet makes a call.
static void pause(int rounds) { spin(rounds); }

template <int Width>
NOINLINE void weigh(unsigned amount) {
  if (amount % 4 == 0) spin(Width);  // in each copy
}

struct Item {
  std::string name;
  unsigned price;
};

class Catalogue {
 public:
  NOINLINE void add(unsigned price) { add("item number " + std::to_string(price), price); }

  NOINLINE void add(const std::string& name, unsigned price) {
    items_.push_back({name, price});
    prices_[name] += price;
  }

  NOINLINE void sortByPrice() {
    std::sort(items_.begin(), items_.end(), [](const Item& a, const Item& b) {
      pause(200);
      return a.price < b.price;
    });
  }

  NOINLINE unsigned operator()(size_t index) const { return items_[index].price; }

 private:
  std::vector<Item> items_;
  std::map<std::string, unsigned> prices_;
};

NOINLINE unsigned parseSum(int depth);

NOINLINE unsigned parseTerm(int depth) {
  spin(200);
  return depth == 0 ? 1 : parseSum(depth - 1) + 1;
}

NOINLINE unsigned parseSum(int depth) { return parseTerm(depth) + parseTerm(depth); }

NOINLINE int classify(unsigned price) {
  if (price % 8 != 0) {
    std::string cheap(price % 64, 'x');
    spin(static_cast<int>(cheap.size()));
  } else if (price % 16 == 0) {  // the second test
    spin(2);
  }
  weigh<3>(price);
  weigh<30>(price);
  weigh<300>(price);
  return 0;
}

NOINLINE int refund(unsigned price) {  // unrun begins
  int left;

  left = static_cast<int>(price);
  spin(left);
  return left;  // unrun ends
}

NOINLINE void Zeal() { spin(1); }

std::mutex ledger;
std::mutex door;
std::condition_variable closing;
bool closed;

NOINLINE void settle() {
  const std::lock_guard<std::mutex> lock(ledger);
  spin(4000000);
  std::this_thread::sleep_for(std::chrono::milliseconds(10));
}

NOINLINE void serve() {
  pthread_setname_np(pthread_self(), "clerk");
  Catalogue catalogue;
  for (unsigned i = 0; i < 8000; ++i) catalogue.add(i * 7919 % 10007);
  catalogue.sortByPrice();
  for (unsigned i = 0; i < 8000; ++i) classify(i + catalogue(0) * 16);
  for (int i = 0; i < 3; ++i) settle();
}

NOINLINE void doze() {
  pthread_setname_np(pthread_self(), "spare");
  std::unique_lock<std::mutex> lock(door);
  closing.wait(lock, [] { return closed; });
}

}  // namespace shop

int main(int argc, char**) {
  std::thread spares[] = {std::thread(shop::doze), std::thread(shop::doze)};
  std::thread clerks[] = {std::thread(shop::serve), std::thread(shop::serve)};
  shop::Zeal();
  std::printf("%u\n", shop::parseSum(argc > 1 ? 15 : 13));
  if (argc > 2) shop::refund(argc);
  for (std::thread& clerk : clerks) clerk.join();
  {
    const std::lock_guard<std::mutex> lock(shop::door);
    shop::closed = true;
  }
  shop::closing.notify_all();
  for (std::thread& spare : spares) spare.join();
}
