#include "tools/model/bottom_up.h"

#include <map>
#include <utility>

#include "tools/model/tree_builder.h"

namespace pathprof {
namespace {

// The self time of one node of the top-down tree, and the ancestor that it has been traced to.
struct Trace {
  NodeId origin = 0;
  NodeId at = 0;
  SourceLine site = {};  // Where `at` made the call.
  FunctionId through = kNone;
};

struct TraceGroup {
  Node node;  // Its `total` is that of the traces.
  std::vector<Trace> traces;
};

class Inverter {
 public:
  Inverter(const Profile& profile, const CallTree& tree, const BottomUpOptions& options)
      : profile_(profile), nodes_(tree.nodes), options_(options) {}

  CallTree invert() const {
    TreeBuilder builder;
    builder[0].self = nodes_[0].total;
    std::vector<std::pair<NodeId, std::vector<Trace>>> pending{{0, origins()}};
    while (!pending.empty()) {
      const auto [callee, traces] = std::move(pending.back());
      pending.pop_back();
      for (auto& [key, group] : byCaller(traces)) {
        Node& node = group.node;
        const bool is_small =
            node.total.wall_ns < options_.min_ns && node.calls.value < options_.min_calls;
        if (callee != 0 && is_small) continue;
        Time& unexplained = builder[callee].self;
        unexplained = {excess(unexplained.wall_ns, node.total.wall_ns),
                       excess(unexplained.cpu_ns, node.total.cpu_ns)};
        node.parent = callee;
        node.self = node.total;
        pending.emplace_back(builder.add(node), std::move(group.traces));
      }
    }
    return std::move(builder).finish();
  }

 private:
  std::vector<Trace> origins() const {
    std::vector<Trace> traces;
    for (NodeId id = 1; id < nodes_.size(); ++id) {
      if (nodes_[id].kind == FrameKind::kSmallInlined) continue;
      if (!options_.keep || options_.keep(nodes_[id].function)) traces.push_back({id, id});
    }
    return traces;
  }

  Trace toCaller(const Trace& trace) const {
    const Node& callee = nodes_[trace.at];
    if (!options_.by_site || callee.parent == 0) return {trace.origin, callee.parent};
    const Node& caller = nodes_[callee.parent];
    if (profile_.functions[caller.function].kind != Function::Kind::kSystem || caller.parent == 0) {
      return {trace.origin, callee.parent, callee.site};
    }
    return {trace.origin, caller.parent, caller.site, caller.function};
  }

  std::map<std::pair<FunctionId, SourceLine>, TraceGroup> byCaller(
      const std::vector<Trace>& traces) const {
    std::map<std::pair<FunctionId, SourceLine>, TraceGroup> groups;
    for (const Trace& trace : traces) {
      if (trace.at == 0) continue;
      const Node& origin = nodes_[trace.origin];
      const Node& at = nodes_[trace.at];
      auto& [node, members] = groups[{at.function, trace.site}];
      if (members.empty()) {
        node.kind = at.kind;
        node.function = at.function;
        node.site = trace.site;
        node.through = trace.through;
        node.calls.certainty = origin.calls.certainty;
      }
      node.kind = joinKinds(node.kind, at.kind);
      if (node.through != trace.through) node.through = kNone;
      node.calls += origin.calls;
      node.total += origin.self;
      members.push_back(toCaller(trace));
    }
    return groups;
  }

  const Profile& profile_;
  const std::vector<Node>& nodes_;
  const BottomUpOptions& options_;
};

}  // namespace

CallTree bottomUp(const Profile& profile, const CallTree& tree, const BottomUpOptions& options) {
  return tree.empty() ? CallTree() : Inverter(profile, tree, options).invert();
}

}  // namespace pathprof
