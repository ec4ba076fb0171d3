// Assembles a CallTree in which no two siblings have the same function and site.
#pragma once

#include <tuple>
#include <utility>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "tools/model/call_tree.h"

namespace pathprof {

// The kind of one frame that stands for two. It is inlined only if both were.
constexpr FrameKind joinKinds(FrameKind a, FrameKind b) {
  if (b == FrameKind::kSmallInlined) return a;
  const bool has_no_frame = a == FrameKind::kSmallInlined || a == FrameKind::kApportioned;
  return has_no_frame || b == FrameKind::kCalled ? b : a;
}

// Sums each subtree's wall and CPU time, and links the children. Parents must come first.
CallTree linkTree(std::vector<Node> nodes);

class TreeBuilder {
 public:
  // Adds the frame's figures to the child of `frame.parent` that has its function and site.
  NodeId add(const Node& frame);

  // Adds a whole tree at the root. Without `keep_sites`, its nodes lose their sites.
  void addTree(const CallTree& tree, bool keep_sites);

  Node& operator[](NodeId id) { return nodes_[id]; }

  CallTree finish() && { return linkTree(std::move(nodes_)); }

 private:
  std::vector<Node> nodes_ = std::vector<Node>(1);
  absl::flat_hash_map<std::tuple<NodeId, FunctionId, SourceLine>, NodeId> ids_;
};

}  // namespace pathprof
