#include <pthread.h>

#include <cstdio>
#include <memory>

#include "shapes.h"

static const int first_seed = std::puts("start") < 0;

static int work() {
  std::vector<int> areas;
  for (int seed = first_seed; seed < 200; ++seed) {
    const std::unique_ptr<Shape> shape(makeShape(seed));
    areas.push_back(shape->area());
  }
  return checksum(areas) + largestStep(areas);
}

int main() {
  int results[2];
  pthread_t thread;
  const auto run = [](void* result) -> void* {
    *static_cast<int*>(result) = work();
    return nullptr;
  };
  pthread_create(&thread, nullptr, run, &results[0]);
  results[1] = work();
  pthread_join(thread, nullptr);
  std::printf("%d %d\n", results[0], results[1]);
}
