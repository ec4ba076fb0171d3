// A program of mode LIGHT, whose bursts are simulated as Estimates in proto/module.proto has them.
//
//     void walk(int n) { for (int i = 0; i < n; i++) if (rare()) fix(); }
//
// Its blocks are 0 (the entry), 1 (the loop's test), 2 (the `if`), 3 (the fix) and 4 (the return).
// The functions `leaf` and `unused` have one block each.
#pragma once

#include <array>
#include <cstdint>
#include <random>
#include <string>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "test/unit/support/text_profile.h"
#include "tools/model/profile.h"

namespace pathprof {

class LightProgram {
 public:
  enum Counter : uint8_t { kEnter, kRound, kFix, kLeave, kLeaf, kUnused, kBursts = 12, kSize = 14 };

  LightProgram(uint64_t weight, uint64_t seed)
      : entry_weight_(weight), loop_weight_(weight), random_(seed) {}

  // As the runtime does where long loops are few.
  LightProgram& countAllLongLoops() { return loop_weight_ = 1, *this; }

  // Each call has up to twice `trips` trips.
  LightProgram& walk(int calls, int trips, double rare) {
    for (int call = 0; call < calls; ++call) {
      beginStretch(entry_weight_);
      pass(kEnter);
      const int length = 1 + static_cast<int>(random_() % (2 * uint64_t(trips)));
      for (int trip = 1; trip <= length; ++trip) {
        if (trip % kTripsOfABurst == 0) beginStretch(loop_weight_);
        pass(static_cast<double>(random_() % 1000) < 1000 * rare ? kFix : kRound);
      }
      pass(kLeave);
    }
    return *this;
  }

  LightProgram& leaf(int calls) {
    for (int call = 0; call < calls; ++call) {
      beginStretch(entry_weight_);
      pass(kLeaf);
    }
    return *this;
  }

  uint64_t truth(Counter counter) const { return truth_[counter]; }

  std::string text() {
    endBurst();
    std::array<int, kAll> gaps{};
    std::fill(gaps.begin() + 1, gaps.end(), 1);
    return absl::StrCat(kModule, "--- counts\nmodule: 1 gaps: [", absl::StrJoin(gaps, ","),
                        "] values: [", absl::StrJoin(counters_, ","), "]\n");
  }

  Profile profile() { return buildProfile(recordingFromText(text())); }

  static const Function& named(const Profile& profile, const std::string& symbol) {
    return *std::ranges::find(profile.functions, symbol, &Function::symbol);
  }

  static constexpr const char* kModule = R"(--- module 1
mode: LIGHT counters: 42 estimates { counters: 14 bursts_counter: 12 trips: 16 }
functions { symbol: "walk" entries: ENTRIES_FROM_GRAPH calls_counter: 6
  graph { paths: 4 array_paths: 4
    blocks { start: 0 edges { to: 1 } locations: 0 weights: 1 }
    blocks { start: 1 edges { to: 2 } edges { to: 4 value: 2 fails_loop_test: true } }
    blocks { edges { to: 1 } edges { to: 3 value: 1 } locations: 0 weights: 5 }
    blocks { edges { to: 1 } locations: 0 weights: 50 }
    blocks {} }
  pgo { name: "walk" counters { block: 2 } counters { block: 3 } counters { block: 4 } } }
functions { symbol: "leaf" entries: ENTRIES_FROM_GRAPH calls_counter: 8
  graph { paths: 1 array_counter: 4 array_paths: 1 blocks { start: 0 locations: 0 weights: 1 } }
  pgo { name: "leaf" counters { block: 0 } } }
functions { symbol: "unused" entries: ENTRIES_FROM_GRAPH calls_counter: 10
  graph { paths: 1 array_counter: 5 array_paths: 1 blocks { start: 0 } }
  pgo { name: "unused" counters { block: 0 } } }
bodies { slots { function: 0 } slots { kind: CALL } slots { kind: EXTERNAL callee: "read" } }
bodies { slots { function: 1 } }
bodies { slots { function: 2 } }
)";

 private:
  static constexpr int kTripsOfABurst = 16;
  static constexpr size_t kAll = size_t{3} * kSize;

  void pass(Counter counter) {
    ++truth_[counter];
    if (in_burst_) ++burst_[counter];
  }

  void beginStretch(uint64_t weight) {
    endBurst();
    weight_ = weight;
    in_burst_ = random_() % weight_ == 0;
    if (!in_burst_) return;
    counters_[kBursts] += 1;
    counters_[kBursts + 1] += weight_;
    counters_[kSize + kBursts + 1] += weight_ * (weight_ - 1);
  }

  void endBurst() {
    if (!std::exchange(in_burst_, false)) return;
    for (size_t i = 0; i < kSize; ++i) {
      const uint64_t passes = std::exchange(burst_[i], 0);
      counters_[i] += weight_ * passes;
      counters_[kSize + i] += weight_ * (weight_ - 1) * passes * passes;
    }
  }

  uint64_t entry_weight_, loop_weight_;
  uint64_t weight_ = 1;  // Of the stretch that is running.
  std::mt19937_64 random_;
  bool in_burst_ = false;
  std::array<uint64_t, kSize> truth_{};
  std::array<uint64_t, kSize> burst_{};
  std::array<uint64_t, kAll> counters_{};
};

}  // namespace pathprof
