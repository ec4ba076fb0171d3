#include "tools/cli/progress.h"

#include <unistd.h>

#include <chrono>
#include <iostream>
#include <utility>

#include <absl/strings/str_format.h>

#include "tools/base/text.h"

namespace pathprof {

Progress::Progress(std::string command, bool is_wanted) : command_(std::move(command)) {
  if (!is_wanted || isatty(STDERR_FILENO) == 0) return;
  thread_ = std::jthread([this](const std::stop_token& stop) { show(stop); });
}

void Progress::say(std::string doing) {
  const std::scoped_lock lock(mutex_);
  doing_ = std::move(doing);
}

std::function<void(uint64_t, uint64_t)> Progress::ofReading() {
  return [this](uint64_t done, uint64_t all) {
    const std::string of_all = all == 0 ? "" : " of " + withCommas(all / 1'000'000);
    say("reading: " + withCommas(done / 1'000'000) + of_all + " MB");
  };
}

void Progress::show(const std::stop_token& stop) {
  using std::chrono::milliseconds;
  using std::chrono::steady_clock;
  constexpr const char* kWipe = "\r\033[K";
  const steady_clock::time_point start = steady_clock::now();
  std::condition_variable_any never_notified;
  std::unique_lock lock(mutex_);
  bool has_shown = false;
  while (!never_notified.wait_for(lock, stop, milliseconds(has_shown ? 200 : 1000),
                                  [&] { return stop.stop_requested(); })) {
    const std::chrono::duration<double> taken = steady_clock::now() - start;
    std::cerr << absl::StrFormat("%s%s: %s (%.0f s)", kWipe, command_, doing_, taken.count());
    has_shown = true;
  }
  if (has_shown) std::cerr << kWipe;
}

}  // namespace pathprof
