// The sum of many runs' threads. A few stay apart, and many are folded, so that memory does not
// grow with the number of runs.
//
// Threads of one name are folded once they come from more than 8 processes or number more than 256,
// and all names are folded once there are more than 1,024. Each rule holds of a set of threads if
// it holds of a subset, and a folded thread says that it is one. So the result is the same in
// whatever order and grouping threads are added. Main threads are never folded with others.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "tools/format/run_decoder.h"
#include "tools/sum/context_sum.h"

namespace pathprof {

inline constexpr size_t kMaxProcessesApart = 8;

class ThreadSum {
 public:
  void add(const DecodedThread& decoded, uint64_t weight);
  void add(ThreadSum other);

  // Main threads come first, and then the order is by name. `head` has no contexts.
  void forEach(const std::function<void(proto::Thread head, const ContextSum&)>& visit) const;

 private:
  using Folding = proto::Thread::Folding;

  struct Identity {
    uint64_t process_id = 0;
    uint32_t tid = 0;
    auto operator<=>(const Identity&) const = default;
  };

  struct Sum {
    uint64_t threads = 0;
    uint64_t cpu_ns = 0;
    uint64_t yardstick_ns = 0;
    uint64_t yardstick_instructions = 0;
    ContextSum contexts;

    void add(Sum other);
  };

  struct SameNameThreads {
    bool folded = false;
    std::map<Identity, Sum> threads;

    bool tooMany() const;
    void fold();
  };

  struct ThreadGroup {
    bool folded = false;
    std::map<std::string, SameNameThreads> names;

    void fold();
    Sum& find(const std::string& name, Identity identity, Folding folding);
    Folding foldingOf(const SameNameThreads& same_name) const;
  };

  std::array<ThreadGroup, 2> groups_;  // Main threads, and others.
};

}  // namespace pathprof
