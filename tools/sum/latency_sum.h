// The sum of Latency packets and of the globs that chose them. Histograms and bands are added, and
// only the slowest calls are kept, so memory does not grow with the number of runs.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "proto/profile.pb.h"
#include "tools/sum/count_sum.h"

namespace pathprof {

// For each copy of a function's code.
inline constexpr size_t kMaxSlowestCalls = 32;

class LatencySum {
 public:
  // `weight` multiplies all but the slowest calls, each of which happened once.
  void add(const proto::Latency& latency, uint64_t weight);
  void forEach(const std::function<void(proto::Latency)>& visit) const;

 private:
  struct WorkSum {
    uint64_t calls = 0;
    uint64_t ns = 0;
    uint64_t counted_calls = 0;
    std::map<uint32_t, proto::Latency::Work::Share> shares;  // By frame.
    CountSum counts;

    void add(const proto::Latency::Work& work, uint64_t weight);
    void writeTo(proto::Latency::Work& work) const;
  };

  struct Sum {
    std::map<uint32_t, uint64_t> histogram;
    uint64_t total_ns = 0;
    uint64_t longest_ns = 0;
    std::map<uint32_t, WorkSum> bands;
    std::vector<proto::Latency::Call> slowest;  // In order.

    void offer(const proto::Latency::Call& call);
  };

  // By module, body, slot and graph.
  std::map<std::tuple<uint64_t, uint32_t, uint32_t, std::optional<uint32_t>>, Sum> sums_;
};

// Puts shares in the order of their frames.
void sortByFrames(proto::Latency& latency);

using ClockGlobs = std::map<std::string, proto::ClockGlob>;  // By their text.

void addClockGlob(ClockGlobs& globs, const proto::ClockGlob& glob);

}  // namespace pathprof
