#include "tools/paths/loops.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <tuple>

#include <absl/container/flat_hash_map.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include "proto/module.pb.h"
#include "tools/base/text.h"
#include "tools/model/count_words.h"

namespace pathprof {
namespace {

constexpr int kTripBits = 40;  // As in Block.counts_trips.

// Format 1.0 does not mark a loop's test. A head that can leave the loop, and does not go straight
// back to itself, is likely to be one.
bool seemsToFailTest(const SourceGraph& graph, PathStep step) {
  const uint32_t loop = graph.forest.headedBy(step.block);
  const auto& edges = graph.described.blocks(step.block).edges();
  const auto repeats = [&](const proto::Edge& edge) { return edge.to() == step.block; };
  return loop != kNone && !graph.forest.contains(loop, graph.targetOf(step)) &&
         std::none_of(edges.begin(), edges.end(), repeats);
}

class LoopGatherer {
 public:
  LoopGatherer(PathModel& model, const FunctionFilter& keep) : model_(model), keep_(keep) {}

  void add(FunctionId id, uint32_t index) {
    const Variant& variant = model_.profile.functions[id].variants[index];
    if (!keep_(id) && std::ranges::count(blocksOf(model_.profile, variant, keep_), true) == 0)
      return;
    if (!variant.ran() || LoopForest(model_.profile.graph(variant)).loops.empty()) return;
    const SourceGraph graph = model_.graph(variant);
    const std::vector<LoopCounts> counts = countLoops(graph);
    const std::vector<BlockTime>& times = model_.times().of(id)[index];
    std::vector<std::pair<double, double>> costs(counts.size());  // Time and instructions.
    for (uint32_t block = 0; block < times.size(); ++block) {
      const uint32_t loop = graph.forest.innermost[block];
      if (loop == kNone) continue;
      const double runs = variant.counts.blocks[block];
      costs[loop].first += runs * times[block].ns();
      costs[loop].second += runs * instructionsIn(graph.described.blocks(block));
    }
    for (uint32_t loop = 0; loop < counts.size(); ++loop) {
      const auto [head, parent] = graph.forest.loops[loop];
      if (parent != kNone) {
        costs[parent].first += costs[loop].first;
        costs[parent].second += costs[loop].second;
      }
      const DecisionId name = graph.startAt(head).loop;
      if (name == kNone || variant.counts.blocks[head] == 0) continue;
      if (!keep_(id) && !keep_(model_.decisions.decision(name).function)) continue;
      SourceLoop& sum = loops_[name];
      sum.name = name;
      sum.entries += counts[loop].entries;
      sum.trips += counts[loop].trips;
      sum.ns += costs[loop].first;
      sum.instructions += costs[loop].second;
      sum.hides_test |= graph.described.blocks(head).hides_test();
      sum.copies.push_back({id, index, loop});
      if (graph.described.blocks(head).counts_trips()) addLengths(variant, head, sum);
    }
  }

  std::vector<SourceLoop> finish() && {
    std::vector<SourceLoop> loops;
    for (auto& [name, loop] : loops_) {
      // A copy of it can run beneath another.
      loop.ns = std::min<double>(loop.ns, model_.profile.summary.wall_ns);
      loops.push_back(std::move(loop));
    }
    std::ranges::sort(loops, {}, [](const SourceLoop& loop) {
      return std::tuple(-loop.ns, -loop.instructions, loop.name);
    });
    return loops;
  }

 private:
  static void addLengths(const Variant& variant, uint32_t head, SourceLoop& sum) {
    sum.has_lengths = true;
    for (const PathCount& run : variant.counts.trips) {
      if (run.number >> kTripBits != head) continue;
      addTo(sum.lengths[run.number - (uint64_t{head} << kTripBits)], run.count);
    }
  }

  PathModel& model_;
  const FunctionFilter& keep_;
  absl::flat_hash_map<DecisionId, SourceLoop> loops_;
};

}  // namespace

std::vector<LoopCounts> countLoops(const SourceGraph& graph) {
  const LoopForest& forest = graph.forest;
  const GraphCounts& counts = graph.variant.counts;
  std::vector<LoopCounts> loops(forest.loops.size());
  std::vector<Count> failed_tests(loops.size());
  std::vector<uint64_t> side_entries(loops.size());  // Each begins a trip in its middle.
  for (uint32_t block = 0; block < counts.blocks.size(); ++block) {
    const auto& edges = graph.described.blocks(block).edges();
    for (uint32_t i = 0; std::cmp_less(i, edges.size()); ++i) {
      const Count count = counts.ofEdge(graph.edgeOf({block, i}));
      for (uint32_t loop = forest.innermost[edges[i].to()];
           loop != kNone && !forest.contains(loop, block); loop = forest.loops[loop].parent) {
        loops[loop].entries += count;
        if (forest.loops[loop].head != edges[i].to()) addTo(side_entries[loop], count.value);
      }
      const uint32_t loop = forest.innermost[block];
      if (loop == kNone) continue;
      if (edges[i].fails_loop_test()) failed_tests[loop] += count;
      if (!graph.isDescribed() && seemsToFailTest(graph, {block, i})) {
        failed_tests[loop] += {count.value, Certainty::kApproximate};
      }
    }
  }
  for (uint32_t loop = 0; loop < loops.size(); ++loop) {
    const uint32_t head = forest.loops[loop].head;
    const Count heads = counts.ofBlock(head);
    const bool is_sure = failed_tests[loop].exact() && side_entries[loop] == 0 &&
                         !graph.described.blocks(head).hides_test();
    loops[loop].trips = {
        excess(saturatingAdd(heads.value, side_entries[loop]), failed_tests[loop].value),
        is_sure || heads.estimated() ? heads.certainty : Certainty::kApproximate, heads.error};
  }
  return loops;
}

std::string LoopCounts::describeMean() const {
  if (!hasMean()) return "an unknown number of trips";
  constexpr double kHundredths = 100;
  const double error = fraction(trips.error + mean() * entries.error, entries.value);
  const double value =
      error > 0 ? roundToError(kHundredths * mean(), kHundredths * error) / kHundredths : mean();
  const bool is_rough = entries.rough() || trips.rough();
  return absl::StrCat(trips.exact() && entries.exact() ? ""
                      : is_rough                       ? "~~"
                                                       : "~",
                      value == std::round(value) || value >= 100
                          ? counted(wholeNumber(value + 0.5), "trip")
                      : value < 0.01 ? "under 0.01 trips"
                      : value < 1    ? absl::StrFormat("%.2f trips", value)
                                     : absl::StrFormat("%.1f trips", value),
                      " on average");
}

std::string SourceLoop::Bucket::name() const {
  return withCommas(min) + (min == max ? "" : "-" + withCommas(max));
}

std::vector<SourceLoop::Bucket> SourceLoop::histogram() const {
  std::vector<Bucket> buckets;
  for (const auto& [trips, runs] : lengths) {
    const uint64_t least = std::bit_floor(trips);
    if (buckets.empty() || buckets.back().min != least) {
      buckets.push_back({least, least + excess(least, 1)});
    }
    addTo(buckets.back().count, runs);
  }
  return buckets;
}

std::vector<SourceLoop> sourceLoops(PathModel& model, const FunctionFilter& keep) {
  LoopGatherer gatherer(model, keep);
  for (FunctionId id = 0; id < model.profile.functions.size(); ++id) {
    for (uint32_t i = 0; i < model.profile.functions[id].variants.size(); ++i) gatherer.add(id, i);
  }
  return std::move(gatherer).finish();
}

uint64_t SourceLoop::runsMeasured() const {
  uint64_t runs = 0;
  for (const auto& [length, count] : lengths) addTo(runs, count);
  return runs;
}

std::string describeCounts(const SourceLoop& loop) {
  std::string text = absl::StrCat(
      loop.hasMean() ? "entered " + counted(loop.entries, "time") : "not seen to be entered", ", ",
      loop.trips.estimated() && loop.trips.value == 0 ? "no trip seen"
                                                      : countedWithError(loop.trips, "trip"));
  if (loop.entries.value > 1) absl::StrAppend(&text, ", ", loop.describeMean());
  if (loop.lengths.empty()) return text;
  absl::StrAppend(&text, ", ", loop.hides_test ? "~" : "", withCommas(loop.longest()), " at most");
  if (loop.runsMeasured() < loop.entries.value)
    absl::StrAppend(&text, " in the ", counted(loop.runsMeasured(), "run"), " with a length");
  if (loop.hides_test)
    text += " (a run that ended by the loop's test may be counted one trip too long)";
  return text;
}

}  // namespace pathprof
