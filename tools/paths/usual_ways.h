// Whole calls of a function whose paths are cut at its loops.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "tools/paths/loops.h"

namespace pathprof {

struct UsualWay {
  // A stretch of decisions, and the loop or the end that it comes to.
  struct Leg {
    std::vector<OutcomeId> outcomes;
    Waypoint to = {};
    LoopCounts loop = {};       // Of all that loop's runs.
    bool has_all_runs = true;   // No other way came to that loop.
    bool joins_exactly = true;  // To the legs before it.
  };

  std::vector<Leg> legs;
  double share = 0;  // Of the calls.
  Count calls = {};  // All of them.

  bool isExact() const { return calls.exact() && std::ranges::all_of(legs, &Leg::joins_exactly); }
};

// The commonest first. None if no path of the function was cut. Where units compiled it to several
// graphs, they are of the one that was entered most.
std::vector<UsualWay> usualWays(PathModel& model, FunctionId id, size_t limit);

// The first of them, and up to two more that a tenth of the calls take.
std::vector<UsualWay> commonWays(PathModel& model, FunctionId id);

// "80.0% of calls, exactly".
std::string describeShare(const UsualWay& way);

// A decision, a loop or the end.
struct WayStep {
  std::string place;
  std::string question;
  std::string answer = {};
  std::string remark = {};
};

WayStep stepOf(PathModel& model, OutcomeId outcome, FunctionId id);
std::vector<WayStep> stepsOf(PathModel& model, const UsualWay& way, FunctionId id);

}  // namespace pathprof
