#include "tools/report/selection/path_ranking.h"

#include <algorithm>

namespace pathprof {

PathOptions pathOptionsOf(const ViewOptions& options) {
  return {{.map = options.source_map, .full_paths = options.full_paths},
          {.show_system = options.show_system},
          options.clock};
}

std::vector<SourceLoop> rankLoops(PathModel& model, const ViewOptions& options) {
  std::vector<SourceLoop> loops =
      sourceLoops(model, [&](FunctionId id) { return options.selects(id); });
  if (options.sort == SortKey::kCalls) {
    std::ranges::stable_sort(loops, std::greater(),
                             [](const SourceLoop& loop) { return loop.trips.value; });
  }
  return loops;
}

// A decision of the chosen functions' own is counted wherever it was inlined. One of another
// function is counted only where it was inlined into them.
std::vector<DecisionCounts> rankDecisions(PathModel& model, const ViewOptions& options) {
  BranchTally tally(model);
  for (FunctionId id = 0; id < model.profile.functions.size(); ++id) {
    tally.add(id,
              [&](FunctionId source) { return options.selects(id) || options.selects(source); });
  }
  return tally.all();
}

DecisionsByLine decisionsByLine(PathModel& model) {
  BranchTally tally(model, /*with_system=*/true);
  for (FunctionId id = 0; id < model.profile.functions.size(); ++id) tally.add(id);
  return decisionsByLine(model, tally.all());
}

DecisionsByLine decisionsByLine(const PathModel& model, std::vector<DecisionCounts> made) {
  DecisionsByLine lines;
  for (DecisionCounts& counts : made) {
    lines[model.decisions.decision(counts.decision).at].push_back(std::move(counts));
  }
  for (auto& [line, decisions] : lines) {
    std::ranges::stable_sort(decisions, {}, [&](const DecisionCounts& counts) {
      const Decision& decision = model.decisions.decision(counts.decision);
      return std::pair(decision.column, decision.part - 1);  // The whole comes after its parts.
    });
  }
  return lines;
}

}  // namespace pathprof
