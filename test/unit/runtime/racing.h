// These tests are built with ThreadSanitizer, which fails them on any access that is not ordered.
#pragma once

#include <latch>
#include <thread>
#include <vector>

namespace pathprof::rt {

inline constexpr unsigned kThreads = 6;

// Calls `work(index)` on each of kThreads threads, which all begin together.
template <typename Work>
void race(Work work) {
  std::latch start(kThreads);
  std::vector<std::jthread> threads;
  threads.reserve(kThreads);
  for (unsigned index = 0; index < kThreads; index++) {
    threads.emplace_back([&, index] {
      start.arrive_and_wait();
      work(index);
    });
  }
}

}  // namespace pathprof::rt
