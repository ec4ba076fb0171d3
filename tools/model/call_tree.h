// Calling contexts with their times, and the other shapes that views need them in.
//
// Trees can be thousands of frames deep, so nothing may recurse on them. A node comes after its
// parent, which lets a plain loop go down or up the tree; `walk` gives the depth-first order.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "tools/model/figures.h"

namespace pathprof {

enum class FrameKind : uint8_t {
  kRoot,          // Node 0. Its self time was spent outside profiled code.
  kCalled,        // A profiled function.
  kInlined,       // A profiled function that was inlined here, and kept its count and timer.
  kSmallInlined,  // It has no count, and no self time: its own code's time is its caller's.
  kLibrary,       // A function with no timers, timed from its call site.
  kOverflow,      // Holds the contexts that came after the tree was full.
  kOverhead,      // What pathprof's probes took of its parent's own time.
  kApportioned,   // Inlined with no frame. Its time is its estimated share of its parent's own.
};

struct Node {
  NodeId parent = kNone;
  FunctionId function = kNone;  // kNone for the root.
  FrameKind kind = FrameKind::kRoot;
  bool recursive = false;      // It may also stand for deeper calls of the same function.
  SourceLine site;             // The line that called it, where known.
  FunctionId through = kNone;  // Only bottom-up: the call into system headers that `site` made.
  Count calls;
  uint64_t resumptions =
      0;  // Those of `calls` that went on with an earlier call, as of a coroutine.
  uint64_t clocked_calls = 0;
  Longest longest;

  // What the probes in its own code should have cost, and the part of that which was timed.
  double probes_ns = 0;
  double timed_probes_ns = 0;

  Time self;
  Time total;                    // Its wall and CPU times are exactly the sums over its subtree.
  std::vector<NodeId> children;  // Greatest total wall time first.
};

struct CallTree {
  std::vector<Node> nodes;  // Empty if nothing was timed.

  bool empty() const { return nodes.empty(); }
};

// What was taken out of the node's self time: that of its overhead node, if it has one.
Time overheadOf(const CallTree& tree, const Node& node);

// Visits the tree depth first. If `enter` returns false, the node's children and its `leave` are
// skipped. The root has depth 0.
void walk(const CallTree& tree, const std::function<bool(NodeId, uint32_t depth)>& enter,
          const std::function<void(NodeId)>& leave = nullptr);

// Visits each node but the root, saying whether it is the outermost frame of its function. Only
// those frames count towards a function's total.
void forEachFrame(const CallTree& tree,
                  const std::function<void(const Node&, bool outermost)>& visit);

// Joins the siblings that are the same function called from different lines, as flame graphs and
// folded stacks want. A joined node has no site.
CallTree joinSites(const CallTree& tree);

// The subtrees under the outermost frames of the functions for which `keep` holds, joined at a new
// root whatever called them.
CallTree focus(const CallTree& tree, const std::function<bool(FunctionId)>& keep);

}  // namespace pathprof
