// The sum of LockWaits packets.
//
// An address or a thread's id means something only in its process. So that memory does not grow
// with the number of runs, they are all set to 0 once there are more than 8 processes, and a lock
// is then known by its symbol and its stacks. As with threads, the order of adding does not matter.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>

#include "proto/profile.pb.h"

namespace pathprof {

class LockSum {
 public:
  void add(const proto::LockWaits& waits, uint64_t weight);
  void forEach(const std::function<void(proto::LockWaits)>& visit) const;

 private:
  struct Waiter {
    uint64_t process_id = 0;
    uint32_t pid = 0;
    uint32_t tid = 0;
    std::string name;

    auto operator<=>(const Waiter&) const = default;
  };

  void addFoldedOrApart(const proto::LockWaits& waits, uint64_t weight);

  // The inner key is a wait without its figures, encoded.
  std::map<Waiter, std::map<std::string, proto::LockWaits::Wait>> waits_;
  std::set<uint64_t> processes_;
  bool folded_ = false;
};

// Puts the waits in an order that depends only on what they hold.
void sortByFrames(proto::LockWaits& waits);

}  // namespace pathprof
