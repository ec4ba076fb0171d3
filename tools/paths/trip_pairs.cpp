#include "tools/paths/trip_pairs.h"

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <tuple>

#include <absl/strings/str_join.h>

#include "proto/module.pb.h"

namespace pathprof {
namespace {

using Trip = TripPair::Trip;

class PairGatherer {
 public:
  explicit PairGatherer(PathModel& model) : model_(model) {}

  void add(const SourceGraph& graph, uint32_t loop, DecisionId name) {
    const proto::Block& head = graph.described.blocks(graph.forest.loops[loop].head);
    const uint64_t paths = graph.described.paths();
    absl::flat_hash_map<uint64_t, const Trip*> trips;
    const auto trip_of = [&](uint64_t number) {
      const auto [entry, is_new] = trips.try_emplace(number);
      if (is_new) entry->second = tripOf(graph, loop, name, number);
      return entry->second;
    };
    for (const PathCount& pair : graph.variant.counts.pairs) {
      const uint64_t key = pair.number - head.first_pair_key();
      if (pair.number < head.first_pair_key() || key / paths >= paths) continue;
      const Trip* first = trip_of(key / paths);
      const Trip* second = trip_of(key % paths);
      if (first != nullptr && second != nullptr) addTo(counts_[name][{first, second}], pair.count);
    }
  }

  std::vector<TripPair> finish() const {
    std::vector<TripPair> pairs;
    for (const auto& [loop, counts] : counts_) {
      const auto [first, second] = counts.begin()->first;
      if (counts.size() == 1 && first == second) continue;
      uint64_t all = 0;
      for (const auto& [trips, count] : counts) addTo(all, count);
      for (const auto& [trips, count] : counts) {
        pairs.push_back({loop, *trips.first, *trips.second, count, all});
      }
    }
    std::ranges::sort(pairs, [](const TripPair& a, const TripPair& b) {
      return std::tie(b.count, a.loop, a.first, a.second) <
             std::tie(a.count, b.loop, b.first, b.second);
    });
    return pairs;
  }

 private:
  // Null for the run of a head whose test failed, which is no trip.
  const Trip* tripOf(const SourceGraph& graph, uint32_t loop, DecisionId name, uint64_t number) {
    const uint32_t anchor = graph.described.blocks(graph.forest.loops[loop].head).pair_anchor();
    std::vector<PathStep> steps;
    graph.decoder.decode(number, steps);
    std::erase_if(steps, [&](PathStep step) { return !graph.forest.contains(loop, step.block); });
    const auto fails_test = [&](PathStep step) {
      return step.edge != kNone && graph.forest.innermost[step.block] == loop &&
             graph.described.blocks(step.block).edges(step.edge).fails_loop_test();
    };
    if (std::ranges::any_of(steps, fails_test)) return nullptr;

    std::vector<Told> told;
    graph.tell(steps, told);
    const auto arm = std::ranges::find_if(told, [&](const Told& each) {
      return each.block == anchor &&
             model_.decisions.decisionOf(each.outcome).kind == Decision::Kind::kSwitch;
    });
    const SourceLine at = model_.decisions.decision(name).at;
    if (arm != told.end()) {
      const SourceLine label = model_.decisions.outcome(arm->outcome).at;
      return &*trips_.insert({model_.wording.answer(arm->outcome), label.known() ? label : at})
                   .first;
    }
    // Every trip passed the loop's own test.
    std::erase_if(told, [&](const Told& each) {
      const auto& edges = graph.described.blocks(each.block).edges();
      return told.size() > 1 &&
             std::any_of(edges.begin(), edges.end(), std::mem_fn(&proto::Edge::fails_loop_test));
    });
    const std::string label = absl::StrJoin(told, "; ", [&](std::string* out, const Told& each) {
      *out += model_.wording.sentence(each.outcome, at.file);
    });
    const SourceLine last = told.empty() ? at : model_.decisions.decisionOf(told.back().outcome).at;
    return &*trips_.insert({label, last}).first;
  }

  PathModel& model_;
  std::set<Trip> trips_;
  std::map<DecisionId, absl::flat_hash_map<std::pair<const Trip*, const Trip*>, uint64_t>> counts_;
};

}  // namespace

std::vector<TripPair> tripPairs(PathModel& model, const FunctionFilter& keep) {
  PairGatherer gatherer(model);
  for (FunctionId id = 0; id < model.profile.functions.size(); ++id) {
    for (const Variant& variant : model.profile.functions[id].variants) {
      if (variant.counts.pairs.empty() || variant.possible_paths == 0) continue;
      const SourceGraph graph = model.graph(variant);
      for (uint32_t loop = 0; loop < graph.forest.loops.size(); ++loop) {
        const uint32_t head = graph.forest.loops[loop].head;
        const DecisionId name = graph.startAt(head).loop;
        if (name == kNone || !graph.described.blocks(head).has_first_pair_key()) continue;
        if (keep(id) || keep(model.decisions.decision(name).function))
          gatherer.add(graph, loop, name);
      }
    }
  }
  return gatherer.finish();
}

bool countsPairs(const Profile& profile) {
  return std::ranges::any_of(profile.functions, [&](const Function& function) {
    return std::ranges::any_of(function.variants, [&](const Variant& variant) {
      return profile.graph(variant).has_pairs_table();
    });
  });
}

}  // namespace pathprof
