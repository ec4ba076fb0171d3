// A path ends where it meets a loop, and the counts do not say which path into a loop went on by
// which path out of it. Each outermost loop is taken as one stage, and the ways in and out are
// joined as if they had nothing to do with each other:
//
//     in:  a 80, b 20      out:  x 100             a then x: 80, exactly
//     in:  a 80, b 20      out:  x 50, y 50        a then x: about 40
//
// A join is exact if all who entered the stage had come the same way, or all left by the same way.
#include "tools/paths/usual_ways.h"

#include <algorithm>
#include <map>
#include <queue>
#include <tuple>

#include "proto/module.pb.h"
#include "tools/base/text.h"
#include "tools/model/count_words.h"

namespace pathprof {
namespace {

constexpr size_t kMostSteps = 2000;
constexpr size_t kMostWaysFromStage = 8;

// A stage is known by its first block.
struct Stage {
  struct Departure {
    std::vector<OutcomeId> outcomes;
    Waypoint to;
    uint32_t next = kNone;  // A stage.

    auto operator<=>(const Departure&) const = default;
  };

  uint64_t arrivals = 0;
  std::map<Departure, uint64_t> departures;
};

uint32_t stageOf(const SourceGraph& graph, uint32_t block) {
  const uint32_t loop = block != kNone ? graph.forest.outermost(block) : kNone;
  return loop != kNone ? graph.forest.loops[loop].head : block;
}

bool failsTest(const SourceGraph& graph, PathStep step) {
  return step.edge != kNone &&
         graph.described.blocks(step.block).edges(step.edge).fails_loop_test();
}

std::map<uint32_t, Stage> stagesOf(const SourceGraph& graph) {
  std::map<uint32_t, Stage> stages;
  stages[0].arrivals = graph.variant.counts.blocks[0];
  std::vector<PathStep> steps;
  std::vector<Told> told;
  for (const PathCount& path : graph.variant.counts.paths) {
    graph.decoder.decode(path.number, steps);
    const uint32_t from = stageOf(graph, steps.front().block);
    Stage::Departure departure{
        {}, graph.endAfter(steps.back()), stageOf(graph, graph.targetOf(steps.back()))};
    if (departure.next == from) continue;
    graph.tell(steps, told);
    // Of a loop's last trip, only the decision that ended it tells one way out from another. That
    // its one test failed goes without saying.
    const auto is_after = [&](const Told& each) { return stageOf(graph, each.block) != from; };
    auto first = std::ranges::find_if(told, is_after);
    if (graph.forest.headedBy(from) == kNone) {
      first = told.begin();
    } else if (first != told.begin() &&
               !(first == told.begin() + 1 && failsTest(graph, steps.front()))) {
      --first;
    }
    for (; first != told.end(); ++first) departure.outcomes.push_back(first->outcome);
    if (departure.next != kNone) {
      departure.to = graph.startAt(departure.next);
      addTo(stages[departure.next].arrivals, path.count);
    }
    addTo(stages[from].departures[std::move(departure)], path.count);
  }
  return stages;
}

std::string spaced(const std::string& remark) { return remark.empty() ? "" : "  " + remark; }

struct Partial {
  double count = 0;
  uint32_t stage = 0;
  UsualWay way = {};

  bool operator<(const Partial& other) const { return count < other.count; }
};

}  // namespace

std::vector<UsualWay> usualWays(PathModel& model, FunctionId id, size_t limit) {
  const Function& function = model.profile.functions[id];
  if (function.variants.empty()) return {};
  const SourceGraph graph = model.graph(function.variants.front());
  std::map<uint32_t, Stage> stages = stagesOf(graph);
  if (stages.size() < 2 || stages[0].arrivals == 0) return {};
  const std::vector<LoopCounts> loops = countLoops(graph);
  const Count calls = graph.variant.entered();

  std::vector<UsualWay> ways;
  std::priority_queue<Partial> pending;
  pending.push({static_cast<double>(stages[0].arrivals)});
  for (size_t step = 0; step < kMostSteps && !pending.empty() && ways.size() < limit; ++step) {
    Partial partial = pending.top();
    pending.pop();
    if (partial.stage == kNone) {
      partial.way.share = partial.count / stages[0].arrivals;
      partial.way.calls = calls;
      ways.push_back(std::move(partial.way));
      continue;
    }
    const Stage& stage = stages[partial.stage];
    std::vector<std::pair<uint64_t, const Stage::Departure*>> departures;
    uint64_t left = 0;
    for (const auto& [departure, count] : stage.departures) {
      departures.emplace_back(count, &departure);
      addTo(left, count);
    }
    std::ranges::stable_sort(departures, std::greater(),
                             [](const auto& each) { return each.first; });
    departures.resize(std::min(departures.size(), kMostWaysFromStage));
    for (const auto& [count, departure] : departures) {
      const uint32_t loop =
          departure->next != kNone ? graph.forest.headedBy(departure->next) : kNone;
      // Where estimates of arrivals are more than those of departures, that is by chance.
      const uint64_t arrivals = calls.estimated() ? left : stage.arrivals;
      Partial longer{partial.count * fraction(count, std::max(left, arrivals)), departure->next,
                     partial.way};
      const bool joins_exactly =
          left <= arrivals && (partial.count + 0.5 > stage.arrivals || count == arrivals);
      longer.way.legs.push_back(
          {departure->outcomes, departure->to, loop != kNone ? loops[loop] : LoopCounts(),
           loop == kNone || longer.count + 0.5 > loops[loop].entries.value, joins_exactly});
      pending.push(std::move(longer));
    }
  }
  return ways;
}

std::vector<UsualWay> commonWays(PathModel& model, FunctionId id) {
  constexpr size_t kMost = 3;
  constexpr double kLeastShare = 0.1;
  std::vector<UsualWay> ways = usualWays(model, id, kMost);
  while (ways.size() > 1 && ways.back().share < kLeastShare) ways.pop_back();
  return ways;
}

std::string describeShare(const UsualWay& way) {
  if (way.calls.estimated()) {
    const Count part{std::max<uint64_t>(1, wholeNumber(way.share * way.calls.value)),
                     way.calls.certainty, way.calls.error.times(way.share)};
    return formatShare(part, way.calls) + " of calls, estimated";
  }
  return way.isExact() ? formatPercent(way.share) + " of calls, exactly"
                       : "~" + formatPercent(way.share) + " of calls, inferred";
}

WayStep stepOf(PathModel& model, OutcomeId outcome, FunctionId id) {
  const DecisionId decision = model.decisions.outcome(outcome).decision;
  return {model.wording.place(decision, model.profile.functions[id].definition.file),
          model.wording.question(decision), model.wording.answer(outcome),
          spaced(model.wording.origin(decision, id))};
}

std::vector<WayStep> stepsOf(PathModel& model, const UsualWay& way, FunctionId id) {
  const FileId home = model.profile.functions[id].definition.file;
  std::vector<WayStep> steps;
  for (const UsualWay::Leg& leg : way.legs) {
    if (!leg.joins_exactly && !steps.empty())
      steps.back().remark += "  (the join with what follows is inferred)";
    for (const OutcomeId outcome : leg.outcomes) steps.push_back(stepOf(model, outcome, id));
    WayStep& end = steps.emplace_back(WayStep{"", model.name(leg.to, home)});
    if (leg.to.kind != Waypoint::Kind::kLoop) continue;
    end.answer = leg.loop.describeMean() + (leg.has_all_runs ? "" : " over all calls");
    const std::string text = leg.to.at.known() ? "" : model.wording.question(leg.to.loop);
    if (text.empty()) continue;
    end.place = model.wording.place(leg.to.loop, home);
    end.question = text;
    end.remark = spaced(model.wording.origin(leg.to.loop, id));
  }
  return steps;
}

}  // namespace pathprof
