// The loops and the decisions that the user chose, in the order that was asked for.
#pragma once

#include <map>
#include <vector>

#include "tools/paths/branches.h"
#include "tools/paths/loops.h"
#include "tools/report/selection/view_options.h"

namespace pathprof {

PathOptions pathOptionsOf(const ViewOptions& options);

std::vector<SourceLoop> rankLoops(PathModel& model, const ViewOptions& options);

// Those in the chosen functions' source, or in code that was inlined into them.
std::vector<DecisionCounts> rankDecisions(PathModel& model, const ViewOptions& options);

// All that were made, in system headers too, and on each line from left to right.
using DecisionsByLine = std::map<SourceLine, std::vector<DecisionCounts>>;
DecisionsByLine decisionsByLine(PathModel& model);
DecisionsByLine decisionsByLine(const PathModel& model, std::vector<DecisionCounts> made);

}  // namespace pathprof
