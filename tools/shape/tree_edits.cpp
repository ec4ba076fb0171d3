// Times add up, but their errors do not: samples divide a measured whole, so the errors of its
// parts cancel. After an edit a figure can be had as a sum, or as the old total less the rest, and
// it is as certain as the better of the two.
#include "tools/shape/tree_edits.h"

#include <algorithm>
#include <utility>

#include "tools/model/tree_builder.h"

namespace pathprof {
namespace {

void replaceTree(ThreadProfile& thread, CallTree tree) {
  thread.tree = std::move(tree);
  thread.wall_ns = thread.total().wall_ns;
}

// What a subtree keeps and loses.
struct Remains {
  bool keeps_self = false;
  bool keeps_any = false;
  bool loses_any = false;
  Time kept;  // Only the variances and sampled times of these two are used.
  Time lost;
};

}  // namespace

void keepStacks(ThreadProfile& thread, const std::vector<bool>& matches, Stacks which) {
  if (thread.tree.empty()) return;
  std::vector<Node>& nodes = thread.tree.nodes;
  std::vector<bool> is_through(nodes.size());
  for (NodeId id = 1; id < nodes.size(); ++id) {
    is_through[id] = is_through[nodes[id].parent] || matches[nodes[id].function];
  }

  std::vector<Remains> remains(nodes.size());
  for (NodeId id = nodes.size(); id-- > 0;) {
    Node& node = nodes[id];
    Remains& own = remains[id];
    own.keeps_self = is_through[id] == (which == Stacks::kThrough);
    (own.keeps_self ? own.keeps_any : own.loses_any) = true;
    (own.keeps_self ? own.kept : own.lost) += node.self;
    if (!own.keeps_any) {
      own.lost = node.total;
    } else if (own.loses_any) {
      node.total.variance = std::min(own.kept.variance, node.total.variance + own.lost.variance);
      node.total.sampled_ns = own.kept.sampled_ns;
      node.longest = {0, UINT64_MAX};
    }
    if (!own.keeps_self) {
      node.self = {};
      node.probes_ns = node.timed_probes_ns = 0;
    }
    if (id == 0) break;
    Remains& above = remains[node.parent];
    above.keeps_any |= own.keeps_any;
    above.loses_any |= own.loses_any;
    if (own.keeps_any) above.kept += node.total;
    above.lost += own.lost;
  }

  std::vector<NodeId> ids(nodes.size(), kNone);
  std::vector<Node> kept;
  for (NodeId id = 0; id < nodes.size(); ++id) {
    if (id != 0 && !remains[id].keeps_any) continue;
    ids[id] = kept.size();
    kept.push_back(std::move(nodes[id]));
    if (id != 0) kept.back().parent = ids[kept.back().parent];
  }
  replaceTree(thread, linkTree(std::move(kept)));
}

Time joinToCallers(ThreadProfile& thread, JoinRule rule) {
  if (thread.tree.empty()) return {};
  const std::vector<Node>& nodes = thread.tree.nodes;
  TreeBuilder builder;
  builder[0].self = nodes[0].self;
  std::vector<NodeId> ids(nodes.size());
  std::vector<NodeId> outermost_joined(nodes.size(), kNone);
  std::vector<NodeId> grown;
  Time moved;
  Node frame;
  for (NodeId id = 1; id < nodes.size(); ++id) {
    frame = nodes[id];
    const NodeId joined_above = outermost_joined[frame.parent];
    if (joined_above != kNone && frame.kind != FrameKind::kOverhead) {
      frame.site = nodes[joined_above].site;
    }
    frame.parent = ids[frame.parent];
    if (!rule(frame, builder[frame.parent])) {
      ids[id] = builder.add(frame);
      continue;
    }
    ids[id] = frame.parent;
    outermost_joined[id] = joined_above != kNone ? joined_above : id;
    Node& caller = builder[frame.parent];
    caller.self += frame.self;
    caller.probes_ns += frame.probes_ns;
    caller.timed_probes_ns += frame.timed_probes_ns;
    if (caller.kind == FrameKind::kSmallInlined && frame.kind != FrameKind::kSmallInlined) {
      caller.kind = FrameKind::kInlined;
    }
    moved += frame.self;
    if (frame.parent != 0) grown.push_back(frame.parent);
  }

  CallTree tree = std::move(builder).finish();
  std::ranges::sort(grown);
  grown.erase(std::ranges::unique(grown).begin(), grown.end());
  for (const NodeId id : grown) {
    Node& node = tree.nodes[id];
    double by_difference = node.total.variance;
    for (const NodeId child : node.children) by_difference += tree.nodes[child].total.variance;
    node.self.variance = std::min(node.self.variance, by_difference);
  }
  replaceTree(thread, std::move(tree));
  return moved;
}

}  // namespace pathprof
