// The loops of the source, each summed over the copies that inlining and templates made of it.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "tools/paths/path_model.h"

namespace pathprof {

struct LoopCounts {
  Count entries;
  Count trips;  // How often its body began.

  double mean() const { return fraction(trips.value, entries.value); }
  bool hasMean() const { return !entries.estimated() || entries.value > 0; }
  std::string describeMean() const;  // "2.5 trips on average".
};

// By loop of the graph's forest.
std::vector<LoopCounts> countLoops(const SourceGraph& graph);

struct SourceLoop : LoopCounts {
  struct Copy {
    FunctionId function = kNone;  // Whose graph has it.
    uint32_t variant = 0;
    uint32_t loop = 0;
  };

  struct Bucket {
    uint64_t min = 0;
    uint64_t max = 0;
    uint64_t count = 0;

    std::string name() const;  // "4-7".
  };

  DecisionId name = kNone;
  double ns = 0;  // With its calls and its inner loops.
  double instructions = 0;
  std::vector<Copy> copies;
  bool hides_test = false;  // As in proto/module.proto, for some copy.

  // With PATHPROF_DETAIL=trips: how many runs ended after each number of trips.
  bool has_lengths = false;
  std::map<uint64_t, uint64_t> lengths;

  std::vector<Bucket> histogram() const;  // 0, 1, 2-3, 4-7 and so on, without the empty ones.
  uint64_t runsMeasured() const;
  uint64_t longest() const { return lengths.empty() ? 0 : lengths.rbegin()->first; }
};

// Those that ran, of the functions for which `keep` holds or inlined in them, by time.
std::vector<SourceLoop> sourceLoops(PathModel& model, const FunctionFilter& keep);

// "entered 3 times, 12 trips, 4 trips on average".
std::string describeCounts(const SourceLoop& loop);

}  // namespace pathprof
