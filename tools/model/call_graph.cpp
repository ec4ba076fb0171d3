#include "tools/model/call_graph.h"

#include <algorithm>
#include <tuple>

#include <absl/container/flat_hash_map.h>

namespace pathprof {

CallGraph callGraph(const Profile& profile, ArcsBy by) {
  CallGraph graph;
  absl::flat_hash_map<std::tuple<FunctionId, FunctionId, SourceLine>, uint32_t> ids;
  forEachFrame(profile.tree, [&](const Node& node, bool outermost) {
    const FunctionId caller = profile.tree.nodes[node.parent].function;
    const SourceLine key = by == ArcsBy::kSite ? node.site : SourceLine();
    const auto [entry, is_new] = ids.try_emplace({caller, node.function, key}, graph.arcs.size());
    if (is_new)
      graph.arcs.push_back({caller, node.function, node.site, {0, node.calls.certainty}, {}, {}});
    Arc& arc = graph.arcs[entry->second];
    if (arc.site != node.site) arc.site = {};
    arc.calls += node.calls;
    arc.self += node.self;
    if (outermost) arc.total += node.total;
    arc.recursive |= !outermost;
  });
  std::ranges::sort(graph.arcs, std::greater(), [](const Arc& arc) { return arc.total.wall_ns; });

  graph.callers.resize(profile.functions.size());
  graph.callees.resize(profile.functions.size());
  for (uint32_t i = 0; i < graph.arcs.size(); ++i) {
    const Arc& arc = graph.arcs[i];
    graph.callers[arc.callee].push_back(i);
    if (arc.caller != kNone) graph.callees[arc.caller].push_back(i);
  }
  return graph;
}

}  // namespace pathprof
