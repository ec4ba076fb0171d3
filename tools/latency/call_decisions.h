// The decisions that some calls of one function took.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "tools/latency/latencies.h"
#include "tools/paths/path_model.h"

namespace pathprof {

struct DecisionTally {
  double calls = 0;  // Those whose paths were counted.
  std::map<OutcomeId, double> outcomes;
  std::map<DecisionId, double> decisions;

  double timesOf(OutcomeId id) const { return outcomes.contains(id) ? outcomes.at(id) : 0; }
  double perCall(OutcomeId id) const { return fraction(timesOf(id), calls); }
};

class CallDecisions {
 public:
  CallDecisions(PathModel& model, const FunctionLatency& latency);

  DecisionTally tally(std::span<const CopyWork> calls) const;

  // Whether no call can have it twice. How often it came about is then a number of calls.
  bool isOncePerCall(OutcomeId id) const;

 private:
  // A decision that is made with no branch.
  struct Select {
    uint32_t block = 0;
    uint32_t counter = 0;
    OutcomeId counted = kNone;
    OutcomeId other = kNone;
  };

  struct Code {
    const proto::Graph* graph = nullptr;
    std::vector<std::vector<EdgeOutcome>> outcomes;  // By edge.
    std::vector<Select> selects;
  };

  void addSelects(uint32_t unit, bool is_own_graph, Code& code);

  PathModel& model_;
  FunctionId function_;
  std::map<const RecordedLatency*, Code> code_;  // Of the copies that have a graph.
};

}  // namespace pathprof
