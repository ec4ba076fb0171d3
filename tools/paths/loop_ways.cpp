#include "tools/paths/loop_ways.h"

#include <algorithm>
#include <map>
#include <set>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "tools/model/count_words.h"
#include "tools/paths/branches.h"

namespace pathprof {
namespace {

constexpr size_t kMostWaysTold = 3;
constexpr size_t kMostDecisionsOfWay = 4;
constexpr double kLeastShareOfWay = 0.02;  // For any but the first.

using WayCounts = std::map<std::pair<Waypoint, std::vector<OutcomeId>>, Count>;

std::vector<LoopWay> ranked(const WayCounts& counts) {
  std::vector<LoopWay> ways;
  for (const auto& [key, count] : counts) ways.push_back({key.second, key.first, count});
  std::ranges::stable_sort(ways, std::greater(),
                           [](const LoopWay& way) { return way.count.value; });
  return ways;
}

std::string describeWay(PathModel& model, const LoopWay& way, const BranchTally& tally,
                        FileId home) {
  std::vector<std::string> parts;
  if (way.after.kind != Waypoint::Kind::kEntry)
    parts.push_back("from " + model.name(way.after, home));
  std::vector<OutcomeId> varied = way.outcomes;
  std::erase_if(varied, [&](OutcomeId id) {
    return tally.shareOf(id) == 1 && model.decisions.decisionOf(id).kind != Decision::Kind::kCall;
  });
  if (varied.empty()) varied = way.outcomes;
  for (const OutcomeId id : tally.mostTelling(varied, kMostDecisionsOfWay)) {
    parts.push_back(model.wording.sentence(id, home));
  }
  if (varied.size() > kMostDecisionsOfWay) {
    parts.push_back(absl::StrCat("and ", varied.size() - kMostDecisionsOfWay, " more"));
  }
  return parts.empty() ? "with no decision" : absl::StrJoin(parts, "; ");
}

}  // namespace

// A path that leaves a loop cannot come back without ending, so its steps inside come first.
LoopWays waysOf(PathModel& model, const SourceLoop& loop) {
  WayCounts round;
  WayCounts out;
  std::vector<PathStep> steps;
  std::vector<Told> told;
  for (const SourceLoop::Copy& copy : loop.copies) {
    const SourceGraph graph =
        model.graph(model.profile.functions[copy.function].variants[copy.variant]);
    const uint32_t head = graph.forest.loops[copy.loop].head;
    const auto is_inside = [&](uint32_t block) {
      return block != kNone && graph.forest.contains(copy.loop, block);
    };
    for (const PathCount& path : graph.variant.counts.paths) {
      graph.decoder.decode(path.number, steps);
      const auto first = std::ranges::find_if(steps, is_inside, &PathStep::block);
      const auto end = std::ranges::find_if_not(first, steps.end(), is_inside, &PathStep::block);
      if (first == end) continue;
      const uint32_t next = graph.targetOf(end[-1]);
      if (is_inside(next) && next != head) continue;
      graph.tell({first, end}, told);
      std::vector<OutcomeId> outcomes(told.size());
      std::ranges::transform(told, outcomes.begin(), &Told::outcome);
      if (next == head) {
        const bool follows_inner = first->block != head && first == steps.begin();
        round[{follows_inner ? graph.startAt(first->block) : Waypoint(), outcomes}] +=
            graph.variant.counts.ofPath(path);
      } else {
        if (outcomes.size() > 1) outcomes = {outcomes.back()};
        out[{{}, outcomes}] += graph.variant.counts.ofPath(path);
      }
    }
  }
  return {ranked(round), ranked(out)};
}

std::vector<ToldWay> commonWays(PathModel& model, const SourceLoop& loop) {
  const Decision& name = model.decisions.decision(loop.name);
  if (name.in_system_header && !model.decisions.showsSystem()) return {};
  std::set<FunctionId> hosts;
  BranchTally tally(model);
  for (const SourceLoop::Copy& copy : loop.copies) {
    if (hosts.insert(copy.function).second) tally.add(copy.function);
  }
  const LoopWays both = waysOf(model, loop);
  std::vector<ToldWay> told;
  for (const std::vector<LoopWay>* ways : {&both.round, &both.out}) {
    Count all;
    for (const LoopWay& way : *ways) all += way.count;
    // Estimates of the ways in and of those out differ by chance.
    const bool can_be_cut = ways == &both.out && !loop.entries.estimated();
    const Count unfinished{can_be_cut ? excess(loop.entries.value, all.value) : 0};
    all += unfinished;
    const auto tell = [&](Count count, std::string text) {
      told.push_back({ways == &both.out, fraction(count.value, all.value), std::move(text),
                      formatShare(count, all)});
    };
    for (size_t i = 0; i < std::min(ways->size(), kMostWaysTold); ++i) {
      const LoopWay& way = (*ways)[i];
      if (i > 0 && fraction(way.count.value, all.value) < kLeastShareOfWay) break;
      tell(way.count, describeWay(model, way, tally, name.at.file));
    }
    if (fraction(unfinished.value, all.value) < kLeastShareOfWay) continue;
    tell(unfinished, "by a call that did not come back");
  }
  return told;
}

}  // namespace pathprof
