// Says what a command is doing, once it has taken over a second, if standard error is a terminal.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <string>
#include <thread>

namespace pathprof {

// Its line is wiped when it is destroyed. Nothing else may be written to the terminal until then.
class Progress {
 public:
  explicit Progress(std::string command, bool is_wanted = true);

  // From any thread.
  void say(std::string doing);

  // For ReadOptions::progress.
  std::function<void(uint64_t done, uint64_t all)> ofReading();

 private:
  void show(const std::stop_token& stop);

  const std::string command_;
  std::mutex mutex_;
  std::string doing_ = "reading";
  std::jthread thread_;
};

}  // namespace pathprof
