#include "tools/model/call_tree.h"

#include <utility>

#include <absl/container/flat_hash_map.h>

#include "tools/model/tree_builder.h"

namespace pathprof {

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

}  // namespace pathprof
