// Counts come from the graphs, and the time in calls from the tree. The time in a line's own code
// is a share of its function's self time.
//
// With recursion those two times overlap: in `return fib(n - 1) + fib(n - 2)`, the calls' time
// already holds the line's own code in every deeper frame. So a line's inclusive time takes its
// share only of the frames that are not beneath one of its calls.
#include "tools/model/line_table.h"

#include <algorithm>
#include <utility>

#include <absl/container/flat_hash_map.h>

#include "proto/module.pb.h"
#include "tools/model/flow_graph.h"
#include "tools/model/line_counts.h"
#include "tools/model/line_shares.h"

namespace pathprof {
namespace {

// Nodes by their depth-first position: `begin` and all that are beneath it.
struct Subtree {
  uint32_t begin;
  uint32_t end;
};

struct CallsOfLine {
  std::vector<Subtree> outermost;  // In order.
  uint32_t open = 0;
};

// A function's lines lie together, so tables for each file stay in the cache where one for all
// files would not.
struct FileLines {
  std::vector<LineFigures> lines;
  absl::flat_hash_map<uint32_t, uint32_t> index_of_line;
};

void addBranch(const FlowBlock& block, std::vector<Branch>& branches) {
  Branch added{block.branch_column, {}};
  added.arms.reserve(block.edges.size());
  for (const FlowEdge& edge : block.edges) {
    added.arms.push_back({edge.target, edge.label(), edge.count, edge.target_column, edge.error});
    added.certainty = combine(added.certainty, edge.certainty);
  }
  const auto same = std::ranges::find_if(branches, [&](const Branch& branch) {
    return branch.column == added.column &&
           std::ranges::equal(branch.arms, added.arms, [](const BranchArm& a, const BranchArm& b) {
             return a.target == b.target && a.label == b.label;
           });
  });
  if (same == branches.end()) {
    branches.push_back(std::move(added));
    return;
  }
  same->certainty = combine(same->certainty, added.certainty);
  for (size_t i = 0; i < added.arms.size(); ++i) {
    addTo(same->arms[i].count, added.arms[i].count);
    same->arms[i].error += added.arms[i].error;
  }
}

class LineTabulator {
 public:
  explicit LineTabulator(const Profile& profile)
      : profile_(profile),
        shares_(shareAmongLines(profile)),
        counter_(profile),
        files_(profile.files.size()),
        frames_(profile.functions.size()) {}

  LineTable tabulate(LineDetail detail) && {
    if (detail != LineDetail::kTimesOnly) {
      for (const Function& function : profile_.functions) {
        for (const Variant& variant : function.variants) {
          addCounts(variant);
          if (detail == LineDetail::kEverything) addBranches(variant);
        }
      }
      addDefinitions();
    }
    addCalls();
    addCharges();
    LineTable table;
    table.reserve(files_.size());
    for (FileId file = 0; file < files_.size(); ++file) table.push_back(finish(file));
    return table;
  }

 private:
  // The result is valid until the next call.
  LineFigures& lineAt(SourceLine at, FunctionId function) {
    FileLines& file = files_[at.file];
    const auto [entry, is_new] = file.index_of_line.try_emplace(at.line, file.lines.size());
    if (is_new) file.lines.emplace_back().at = at;
    LineFigures& line = file.lines[entry->second];
    if (line.function == kNone) line.function = function;
    return line;
  }

  void addCounts(const Variant& variant) {
    for (const LineCount& copy : counter_.countLines(variant)) {
      LineFigures& figures = lineAt(copy.at, copy.function);
      figures.function = std::min(figures.function, copy.function);
      if (!figures.count.known()) figures.count = {};
      figures.count += copy.count;
    }
  }

  void addBranches(const Variant& variant) {
    const FlowGraph flow = flowGraph(profile_, variant);
    for (uint32_t i = 0; i < flow.blocks.size(); ++i) {
      const FlowBlock& block = flow.blocks[i];
      if (!block.branches() || !block.branch.known()) continue;
      if (counter_.isBorrowed(variant, profile_.graph(variant).blocks(i).branch())) continue;
      const FunctionId function = profile_.units[variant.unit].functions[variant.index];
      addBranch(block, lineAt(block.branch, function).branches);
    }
  }

  // A function's first line often has no code, and is where readers look for its calls.
  void addDefinitions() {
    absl::flat_hash_map<SourceLine, Count> calls_by_line;  // Templates define several on one line.
    for (FunctionId id = 0; id < profile_.functions.size(); ++id) {
      const Function& function = profile_.functions[id];
      const Count own = function.all_calls;
      if (!function.definition.known() || !own.known()) continue;
      if (function.isCompilerMade() || (!own.exact() && own.value == 0)) continue;
      Count& count = lineAt(function.definition, id).count;
      Count& calls = calls_by_line[function.definition];
      calls += own;
      if (!count.known() || calls.value > count.value) count = calls;
    }
  }

  void addCalls() {
    const std::vector<Node>& nodes = profile_.measuredTree().nodes;
    uint32_t position = 0;
    walk(
        profile_.measuredTree(),
        [&](NodeId id, uint32_t) {
          const Node& node = nodes[id];
          ++position;
          if (id != 0) frames_[node.function].emplace_back(position, id);
          if (!node.site.known()) return true;
          LineFigures& line = lineAt(node.site, nodes[node.parent].function);
          if (line.count.known() && line.count.value == 0) line.count = {1, Certainty::kLowerBound};
          if (CallsOfLine& calls = calls_[node.site]; calls.open++ == 0) {
            line.calls += node.total;
            calls.outermost.push_back({position, position});
          }
          return true;
        },
        [&](NodeId id) {
          if (!nodes[id].site.known()) return;
          CallsOfLine& calls = calls_[nodes[id].site];
          if (--calls.open == 0) calls.outermost.back().end = position + 1;
        });
  }

  // A frame with no lines to show is charged to the nearest call that has one.
  void addCharges() {
    const std::vector<Node>& nodes = profile_.measuredTree().nodes;
    const auto is_charged = [&](NodeId id) {
      return id != 0 && (nodes[id].kind == FrameKind::kLibrary ||
                         profile_.functions[nodes[id].function].charged_to_caller);
    };
    std::vector<NodeId> calls(nodes.size());  // The outermost of the charged frames that lead here.
    for (NodeId id = 1; id < nodes.size(); ++id) {
      if (!is_charged(id)) continue;
      const Node& node = nodes[id];
      calls[id] = is_charged(node.parent) ? calls[node.parent] : id;
      const Node& call = nodes[calls[id]];
      if (!call.site.known()) continue;
      lineAt(call.site, nodes[call.parent].function).charged +=
          node.self.part(1 - shares_.placed[node.function]);
    }
  }

  Time selfOutsideCalls(SourceLine at, FunctionId function) const {
    const auto found = calls_.find(at);
    if (found == calls_.end()) return profile_.measured(function).self;
    const std::vector<Subtree>& calls = found->second.outermost;
    Time time;
    for (const auto& [position, id] : frames_[function]) {
      const auto call = std::ranges::upper_bound(calls, position, {}, &Subtree::end);
      if (call == calls.end() || position < call->begin)
        time += profile_.measuredTree().nodes[id].self;
    }
    return time;
  }

  void addOwnTime(LineFigures& line, FunctionId owner, const LineShare& shares) const {
    const auto add = [](uint64_t& sum, double share, uint64_t ns) {
      addTo(sum, wholeNumber(share * ns + 0.5, ns));
    };
    const Time& self = profile_.measured(owner).self;
    add(line.own_wall_ns, shares.own, self.wall_ns);
    add(line.own_cpu_ns, shares.own, self.cpu_ns);
    const Time outside = selfOutsideCalls(line.at, owner);
    add(line.inclusive_wall_ns, shares.inclusive, outside.wall_ns);
    add(line.inclusive_cpu_ns, shares.inclusive, outside.cpu_ns);
  }

  std::vector<LineFigures> finish(FileId file) {
    for (const auto& [key, shares] : std::exchange(shares_.by_file[file], {})) {
      addOwnTime(lineAt({file, key.first}, shares.source), key.second, shares);
    }
    std::vector<LineFigures> lines = std::exchange(files_[file], {}).lines;
    for (LineFigures& line : lines) {
      addTo(line.inclusive_wall_ns, line.calls.wall_ns);
      addTo(line.inclusive_cpu_ns, line.calls.cpu_ns);
      std::ranges::sort(line.branches, {}, &Branch::column);
    }
    std::ranges::sort(lines, {}, &LineFigures::at);
    return lines;
  }

  const Profile& profile_;
  LineShares shares_;
  const LineCounter counter_;
  std::vector<FileLines> files_;
  absl::flat_hash_map<SourceLine, CallsOfLine> calls_;
  std::vector<std::vector<std::pair<uint32_t, NodeId>>> frames_;  // Positions, by function.
};

}  // namespace

uint64_t Branch::count() const {
  uint64_t sum = 0;
  for (const BranchArm& arm : arms) addTo(sum, arm.count);
  return sum;
}

LineTable lineTable(const Profile& profile, LineDetail detail) {
  return LineTabulator(profile).tabulate(detail);
}

}  // namespace pathprof
