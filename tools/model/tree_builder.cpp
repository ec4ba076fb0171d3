#include "tools/model/tree_builder.h"

#include <algorithm>
#include <utility>

namespace pathprof {

NodeId TreeBuilder::add(const Node& frame) {
  const auto [entry, is_new] =
      ids_.try_emplace({frame.parent, frame.function, frame.site}, nodes_.size());
  if (is_new) {
    nodes_.push_back(frame);
    nodes_.back().children.clear();
    return entry->second;
  }
  Node& node = nodes_[entry->second];
  node.kind = joinKinds(node.kind, frame.kind);
  node.recursive |= frame.recursive;
  node.calls += frame.calls;
  addTo(node.resumptions, frame.resumptions);
  addTo(node.clocked_calls, frame.clocked_calls);
  node.longest += frame.longest;
  node.probes_ns += frame.probes_ns;
  node.timed_probes_ns += frame.timed_probes_ns;
  node.self += frame.self;
  node.total += frame.total;
  return entry->second;
}

void TreeBuilder::addTree(const CallTree& tree, bool keep_sites) {
  if (tree.empty()) return;
  nodes_[0].self += tree.nodes[0].self;
  std::vector<NodeId> ids(tree.nodes.size());
  Node frame;
  for (size_t i = 1; i < ids.size(); ++i) {
    frame = tree.nodes[i];
    frame.parent = ids[frame.parent];
    if (!keep_sites) frame.site = {};
    ids[i] = add(frame);
  }
}

CallTree linkTree(std::vector<Node> nodes) {
  nodes[0].calls = kUnknownCount;
  for (Node& node : nodes) {
    node.total.wall_ns = node.self.wall_ns;
    node.total.cpu_ns = node.self.cpu_ns;
    node.children.clear();
  }
  for (NodeId id = nodes.size() - 1; id > 0; --id) {
    Node& parent = nodes[nodes[id].parent];
    addTo(parent.total.wall_ns, nodes[id].total.wall_ns);
    addTo(parent.total.cpu_ns, nodes[id].total.cpu_ns);
    parent.children.push_back(id);
  }
  for (Node& node : nodes) {
    std::ranges::sort(node.children, [&](NodeId a, NodeId b) {
      return std::tie(nodes[b].total.wall_ns, a) < std::tie(nodes[a].total.wall_ns, b);
    });
  }
  return {std::move(nodes)};
}

}  // namespace pathprof
