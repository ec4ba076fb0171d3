// The ways round a loop and out of it.
#pragma once

#include <string>
#include <vector>

#include "tools/paths/loops.h"

namespace pathprof {

struct LoopWay {
  std::vector<OutcomeId> outcomes;  // Those within the loop; for a way out, only the last of them.
  Waypoint after = {};              // For a way round: the inner loop that it goes on from, if any.
  Count count = {};
};

struct LoopWays {
  std::vector<LoopWay> round;  // The commonest first.
  std::vector<LoopWay> out;
};

LoopWays waysOf(PathModel& model, const SourceLoop& loop);

struct ToldWay {
  bool leaves = false;
  double share = 0;  // Of the ways round, or of those out.
  std::string text;
  std::string marked_share;
};

// The commonest few of each kind, each by the decisions that set it apart.
std::vector<ToldWay> commonWays(PathModel& model, const SourceLoop& loop);

}  // namespace pathprof
