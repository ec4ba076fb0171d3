#include "tools/paths/source_paths.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include <absl/container/flat_hash_map.h>

#include "proto/module.pb.h"

namespace pathprof {
namespace {

class PathGatherer {
 public:
  PathGatherer(PathModel& model, FunctionId id) : model_(model), times_(model.times().of(id)) {}

  void add(const Variant& variant) {
    const uint32_t index = result_.members.size();
    std::vector<FunctionPaths::Member>& members = result_.members.emplace_back();
    if (variant.counts.paths.empty()) return;
    const SourceGraph graph = model_.graph(variant);
    for (const PathCount& counted : variant.counts.paths) {
      graph.decoder.decode(counted.number, steps_);
      FunctionPaths::Member member{pathFor(graph, index, counted)};
      SourcePath& path = result_.paths[member.path];
      const Count runs = path.runs() += variant.counts.ofPath(counted);
      std::tie(path.count, path.certainty, path.error) =
          std::tie(runs.value, runs.certainty, runs.error);
      path.instructions += 1.0 * counted.count * counted.instructions;
      for (const PathStep step : steps_) {
        const BlockTime& time = times_[index][step.block];
        member.own_ns += time.own_ns * counted.count;
        member.calls_ns += time.calls_ns * counted.count;
        if (time.calls_ns > 0) addTo(calling_[{member.path, index, step.block}], counted.count);
      }
      path.own_ns += member.own_ns;
      path.calls_ns += member.calls_ns;
      members.push_back(member);
    }
  }

  FunctionPaths finish(const Function& function) && {
    for (const auto& [key, count] : calling_) {
      const auto [path, variant, block] = key;
      const BlockTime& time = times_[variant][block];
      if (time.shares_calls || count < function.variants[variant].counts.blocks[block]) {
        result_.paths[path].divided_ns += time.calls_ns * count;
      }
    }
    std::vector<uint32_t> order(result_.paths.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](uint32_t i) { return std::pair(~result_.paths[i].count, i); });
    std::vector<uint32_t> places(order.size());
    std::vector<SourcePath> sorted;
    sorted.reserve(order.size());
    for (const uint32_t i : order) {
      places[i] = sorted.size();
      sorted.push_back(std::move(result_.paths[i]));
    }
    for (std::vector<FunctionPaths::Member>& members : result_.members) {
      for (FunctionPaths::Member& member : members) member.path = places[member.path];
    }
    return {std::move(sorted), std::move(result_.members)};
  }

 private:
  uint32_t pathFor(const SourceGraph& graph, uint32_t variant, const PathCount& counted) {
    graph.tell(steps_, told_);
    std::vector<OutcomeId> outcomes(told_.size());
    std::ranges::transform(told_, outcomes.begin(), &Told::outcome);
    const Waypoint from = graph.startAt(steps_.front().block);
    const Waypoint to = graph.endAfter(steps_.back());
    const auto [entry, is_new] =
        by_reading_.try_emplace({from, to, std::move(outcomes)}, result_.paths.size());
    if (is_new) {
      result_.paths.push_back(
          {.from = from, .to = to, .told = told_, .variant = variant, .example = counted});
    }
    return entry->second;
  }

  PathModel& model_;
  const std::vector<std::vector<BlockTime>>& times_;
  FunctionPaths result_;
  absl::flat_hash_map<std::tuple<Waypoint, Waypoint, std::vector<OutcomeId>>, uint32_t> by_reading_;

  // How often each path ran each block that has calls, by path, variant and block.
  absl::flat_hash_map<std::tuple<uint32_t, uint32_t, uint32_t>, uint64_t> calling_;
  std::vector<PathStep> steps_;  // These two are kept for their capacity.
  std::vector<Told> told_;
};

using Rank = std::pair<double, double>;  // By the order's own figure, and then by instructions.

Rank greatestRank(PathModel& model, FunctionId id, PathOrder order) {
  double count = 0;
  double instructions = 0;
  for (const Variant& variant : model.profile.functions[id].variants) {
    for (const PathCount& path : variant.counts.paths) {
      count += path.count;
      instructions += 1.0 * path.count * path.instructions;
    }
  }
  if (order == PathOrder::kCount || count == 0) return {count, instructions};
  const BlockTimes& times = model.times();
  return {order == PathOrder::kOwn ? times.mostOwnNs(id) : times.mostNs(id), instructions};
}

// By path: whether it runs one of the `blocks`, which are by variant. With none, all are kept.
std::vector<bool> pathsKept(const Profile& profile, FunctionId id, const FunctionPaths& all,
                            const std::vector<std::vector<bool>>& blocks) {
  std::vector<bool> kept;
  for (const SourcePath& path : all.paths) {
    const auto is_kept = [&](PathStep step) { return blocks[path.variant][step.block]; };
    kept.push_back(blocks.empty() || std::ranges::any_of(stepsOf(profile, id, path), is_kept));
  }
  return kept;
}

}  // namespace

FunctionPaths pathsOf(PathModel& model, FunctionId id) {
  const Function& function = model.profile.functions[id];
  PathGatherer gatherer(model, id);
  for (const Variant& variant : function.variants) gatherer.add(variant);
  return std::move(gatherer).finish(function);
}

std::vector<PathStep> stepsOf(const Profile& profile, FunctionId id, const SourcePath& path) {
  std::vector<PathStep> steps;
  const proto::Graph& graph = profile.graph(profile.functions[id].variants[path.variant]);
  PathDecoder(graph).decode(path.example.number, steps);
  return steps;
}

Route shownRoute(const PathModel& model, FunctionId id, Route route) {
  if (model.decisions.showsSystem() || !model.isShown(id)) return route;
  std::erase_if(route.lines, [&](SourceLine at) { return model.profile.files[at.file].is_system; });
  std::erase_if(route.inlined, [&](FunctionId inlined) { return !model.isShown(inlined); });
  return route;
}

HotPaths hottestPaths(PathModel& model, size_t limit, PathOrder order, const FunctionFilter& keep) {
  const Profile& profile = model.profile;
  std::vector<std::pair<Rank, FunctionId>> functions;
  for (FunctionId id = 0; id < profile.functions.size(); ++id) {
    const Rank rank = greatestRank(model, id, order);
    if (rank.second > 0) functions.emplace_back(rank, ~id);
  }
  std::ranges::sort(functions, std::greater());

  HotPaths result;
  std::vector<std::pair<Rank, HotPath>> best;  // A heap, with the last on top.
  const auto is_before = [](const auto& a, const auto& b) {
    return std::tie(b.first, a.second.function, a.second.index) <
           std::tie(a.first, b.second.function, b.second.index);
  };
  for (const auto& [greatest, inverted] : functions) {
    const FunctionId id = ~inverted;
    std::vector<std::vector<bool>> blocks;
    if (keep && !keep(id)) {
      for (const Variant& each : profile.functions[id].variants) {
        blocks.push_back(blocksOf(profile, each, keep));
      }
      const auto has_any = [](const auto& kept) { return std::ranges::count(kept, true) > 0; };
      if (std::ranges::none_of(blocks, has_any)) continue;
    }
    if (best.size() == limit && (limit == 0 || greatest < best.front().first)) {
      result.are_all = false;
      break;
    }
    FunctionPaths all = pathsOf(model, id);
    const std::vector<bool> kept = pathsKept(profile, id, all, blocks);
    absl::flat_hash_map<Waypoint, double> least_in_calls;  // For one run.
    for (const SourcePath& path : all.paths) {
      double& least = least_in_calls.try_emplace(path.from, HUGE_VAL).first->second;
      least = keep ? 0 : std::min(least, path.calls_ns / path.count);
    }
    for (uint32_t i = 0; i < all.paths.size(); ++i) {
      if (!kept[i]) continue;
      SourcePath& path = all.paths[i];
      const double beyond_least =
          std::max(0.0, path.calls_ns - least_in_calls[path.from] * path.count);
      const double figure = order == PathOrder::kCount ? path.count
                            : order == PathOrder::kOwn ? path.own_ns
                                                       : path.own_ns + std::floor(beyond_least);
      const Rank rank(figure, path.instructions);
      best.emplace_back(rank, HotPath{id, i, std::move(path)});
      std::ranges::push_heap(best, is_before);
      if (best.size() <= limit) continue;
      std::ranges::pop_heap(best, is_before);
      best.pop_back();
      result.are_all = false;
    }
  }
  std::ranges::sort(best, is_before);
  for (auto& [rank, path] : best) result.paths.push_back(std::move(path));
  if (order == PathOrder::kTotal) {
    std::ranges::stable_sort(result.paths, std::greater(),
                             [](const HotPath& hot) { return hot.path.ns(); });
  }
  return result;
}

}  // namespace pathprof
