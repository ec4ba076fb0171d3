#include "tools/model/call_tree.h"

#include <map>
#include <utility>

#include <absl/container/flat_hash_map.h>

#include "tools/model/tree_builder.h"

namespace pathprof {
namespace {

// The self time of one node of the top-down tree, and the ancestor that it has been traced to.
struct Trace {
  NodeId origin;
  NodeId at;
};

struct TraceGroup {
  Node node;  // Its `total` is that of the traces.
  std::vector<Trace> traces;
};

std::map<FunctionId, TraceGroup> groupByFunction(const CallTree& tree,
                                                 const std::vector<Trace>& traces) {
  std::map<FunctionId, TraceGroup> groups;
  for (const Trace trace : traces) {
    if (trace.at == 0) continue;
    const Node& origin = tree.nodes[trace.origin];
    const Node& at = tree.nodes[trace.at];
    TraceGroup& group = groups[at.function];
    group.node.kind = group.traces.empty() ? at.kind : joinKinds(group.node.kind, at.kind);
    group.node.function = at.function;
    group.node.calls += origin.calls;
    if (origin.kind == FrameKind::kOverhead) group.node.calls = kUnknownCount;
    group.node.total += origin.self;
    group.traces.push_back({trace.origin, at.parent});
  }
  return groups;
}

}  // namespace

Time overheadOf(const CallTree& tree, const Node& node) {
  for (const NodeId child : node.children) {
    if (tree.nodes[child].kind == FrameKind::kOverhead) return tree.nodes[child].self;
  }
  return {};
}

void walk(const CallTree& tree, const std::function<bool(NodeId, uint32_t depth)>& enter,
          const std::function<void(NodeId)>& leave) {
  if (tree.empty() || !enter(0, 0)) return;
  std::vector<std::pair<NodeId, size_t>> stack{{0, 0}};
  while (!stack.empty()) {
    auto& [id, next] = stack.back();
    const std::vector<NodeId>& children = tree.nodes[id].children;
    if (next == children.size()) {
      if (leave) leave(id);
      stack.pop_back();
    } else if (const NodeId child = children[next++]; enter(child, stack.size())) {
      stack.emplace_back(child, 0);
    }
  }
}

void forEachFrame(const CallTree& tree,
                  const std::function<void(const Node&, bool outermost)>& visit) {
  absl::flat_hash_map<FunctionId, uint32_t> open;
  walk(
      tree,
      [&](NodeId id, uint32_t) {
        const bool outermost = open[tree.nodes[id].function]++ == 0;
        if (id != 0) visit(tree.nodes[id], outermost);
        return true;
      },
      [&](NodeId id) { --open[tree.nodes[id].function]; });
}

CallTree joinSites(const CallTree& tree) {
  if (tree.empty()) return {};
  TreeBuilder builder;
  builder.addTree(tree, /*keep_sites=*/false);
  return std::move(builder).finish();
}

CallTree focus(const CallTree& tree, const std::function<bool(FunctionId)>& keep) {
  if (tree.empty()) return {};
  TreeBuilder builder;
  std::vector<NodeId> ids(tree.nodes.size());  // 0 for the nodes that are left out.
  for (size_t i = 1; i < ids.size(); ++i) {
    Node frame = tree.nodes[i];
    frame.parent = ids[frame.parent];
    if (frame.parent == 0) frame.site = {};
    if (frame.parent != 0 || keep(frame.function)) ids[i] = builder.add(frame);
  }
  return std::move(builder).finish();
}

CallTree bottomUp(const CallTree& tree, uint64_t min_ns) {
  if (tree.empty()) return {};
  TreeBuilder builder;
  builder[0].self = tree.nodes[0].total;
  std::vector<std::pair<NodeId, std::vector<Trace>>> pending(1);
  for (NodeId id = 1; id < tree.nodes.size(); ++id) {
    if (tree.nodes[id].kind != FrameKind::kSmallInlined) pending[0].second.push_back({id, id});
  }
  while (!pending.empty()) {
    const auto [callee, traces] = std::move(pending.back());
    pending.pop_back();
    for (auto& [function, group] : groupByFunction(tree, traces)) {
      const Time& time = group.node.total;
      if (callee != 0 && time.wall_ns < min_ns) continue;
      Time& unexplained = builder[callee].self;
      unexplained = {excess(unexplained.wall_ns, time.wall_ns),
                     excess(unexplained.cpu_ns, time.cpu_ns)};
      group.node.parent = callee;
      group.node.self = time;
      pending.emplace_back(builder.add(group.node), std::move(group.traces));
    }
  }
  return std::move(builder).finish();
}

}  // namespace pathprof
