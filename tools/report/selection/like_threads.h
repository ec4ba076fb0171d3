// A pool's threads say the same thing many times. Threads are alike if they began in one function,
// their names differ only in their numbers, and all of them worked or all only idled.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tools/model/profile.h"

namespace pathprof {

struct LikeThreads {
  std::string name;  // "worker-*" for worker-1 and worker-2.
  bool main = false;
  FunctionId entry = kNone;  // The user's outermost function on their heaviest stack.
  bool idle = false;
  uint64_t count = 0;
  Time total;
  std::vector<const ThreadProfile*> members;

  // "app [main]" or "worker-* (8 threads)".
  std::string label() const;
};

enum class Threads : uint8_t { kTogether, kApart };

// The greatest time on that clock first.
std::vector<LikeThreads> likeThreads(const Profile& profile, Clock clock,
                                     Threads how = Threads::kTogether);

CallTree treeOf(const LikeThreads& threads);

}  // namespace pathprof
