// The call tree: --tree, --bottom-up, and the heaviest stack in the overview.
#include <algorithm>
#include <utility>

#include <absl/strings/str_cat.h>

#include "tools/base/text.h"
#include "tools/report/text/views.h"

namespace pathprof {
namespace {

constexpr double kDefaultMinPercent = 0.5;

// Past this depth, rows state their depth and are indented no further.
constexpr size_t kDeepestIndent = 32;

Text describeFrame(const Report& report, const Node& node, const std::string& guide) {
  return {{guide, Style::kFaint},
          report.name(node.function),
          report.tag(node.kind, node.recursive),
          "  ",
          {node.site.known() ? "from " + report.place(node.site) : "", Style::kFaint}};
}

// An overhead node is no row, but a column of its parent's.
std::vector<NodeId> rankedChildren(const Report& report, const CallTree& tree, NodeId id) {
  std::vector<NodeId> children = tree.nodes[id].children;
  std::erase_if(children,
                [&](NodeId child) { return tree.nodes[child].kind == FrameKind::kOverhead; });
  std::ranges::sort(children, std::greater(), [&](NodeId child) {
    return std::pair(report.ns(tree.nodes[child].total), ~child);
  });
  return children;
}

uint64_t percentThreshold(const Report& report, const Time& whole) {
  const ViewOptions& options = report.options();
  const double percent = options.min_percent.value_or(options.top ? 0 : kDefaultMinPercent);
  return wholeNumber(percent / 100 * report.ns(whole));
}

// The least time that a frame needs to be shown.
uint64_t threshold(const Report& report, const CallTree& tree) {
  const uint64_t least = percentThreshold(report, tree.nodes[0].total);
  const size_t top = report.options().top.value_or(kNoLimit);
  if (top >= tree.nodes.size() - 1) return least;
  std::vector<uint64_t> totals;
  walk(tree, [&](NodeId id, uint32_t /*depth*/) {
    if (tree.nodes[id].kind == FrameKind::kOverhead) return false;
    if (id != 0) totals.push_back(report.ns(tree.nodes[id].total));
    return true;
  });
  if (top >= totals.size()) return least;
  std::ranges::nth_element(totals, totals.begin() + top - 1, std::greater());
  return std::max(least, totals[top - 1]);
}

class TreePrinter {
 public:
  TreePrinter(Report& report, const CallTree& tree, bool bottom_up)
      : report_(report),
        tree_(tree),
        bottom_up_(bottom_up),
        least_(threshold(report, tree)),
        table_({bottom_up ? "time" : "total", "", "", "self", "probes", "waiting", "calls",
                "longest", "function"},
               2) {}

  void print() {
    pushLevel(0);
    for (size_t rows = report_.options().top.value_or(kNoLimit); !levels_.empty();) {
      Level& level = levels_.back();
      if (level.next == level.children.size()) {
        levels_.pop_back();
      } else if (const NodeId id = level.children[level.next];
                 rows > 0 && report_.ns(tree_.nodes[id].total) >= least_) {
        --rows;
        ++level.next;
        addFrame(tree_.nodes[id]);
        pushLevel(id);
      } else {
        addRest(level);
      }
    }
    addOverhead();
    const Node& root = tree_.nodes[0];
    if (root.self.wall_ns > 0 && !report_.options().filtered()) {
      table_.add({report_.percent(report_.ns(root.self)), report_.time(root.self)},
                 {report_.name(kNone)});
    }
    table_.print(report_);
    if (hid_frames_)
      report_.line({{"  Small frames are left out (--top=0 shows all)", Style::kFaint}});
  }

 private:
  struct Level {
    std::vector<NodeId> children;
    size_t next = 0;
    size_t rows = 0;  // One for each child that is large enough, and perhaps one for the rest.

    bool done() const { return next >= rows; }
  };

  void pushLevel(NodeId id) {
    Level& level = levels_.emplace_back();
    Time rest;
    for (const NodeId child : rankedChildren(report_, tree_, id)) {
      const Node& node = tree_.nodes[child];
      if (bottom_up_ && id == 0 && !report_.options().selects(node.function)) continue;
      level.children.push_back(child);
      if (report_.ns(node.total) >= least_) {
        ++level.rows;
      } else {
        rest += node.total;
      }
    }
    if (level.rows < level.children.size() && deservesRow(rest)) ++level.rows;
  }

  bool deservesRow(const Time& rest) const {
    return report_.ns(rest) >= least_ && !report_.options().top;
  }

  std::string guide() const {
    std::string text;
    const size_t depth = levels_.size() - 1;
    for (size_t i = 1; i < std::min(depth, kDeepestIndent); ++i)
      text += levels_[i].done() ? "  " : "│ ";
    if (depth > 0) text += levels_.back().done() ? "└ " : "├ ";
    return depth > kDeepestIndent ? absl::StrCat(text, "(depth ", depth, ") ") : text;
  }

  void addFrame(const Node& node) {
    const bool has_self = !bottom_up_ && node.kind != FrameKind::kSmallInlined;
    table_.add(
        {report_.percent(report_.ns(node.total)), report_.time(node.total),
         report_.error(node.total), has_self ? report_.time(node.self) : "",
         report_.probes(overheadOf(tree_, node).wall_ns), report_.waiting(node.total),
         report_.count(node.calls),
         node.longest.ns() > 0 && node.calls.value > 1 ? formatDuration(node.longest.ns()) : ""},
        describeFrame(report_, node, guide()));
  }

  // Only a tree that is upside down or focused has [pathprof] at its root.
  void addOverhead() {
    for (const NodeId id : tree_.nodes[0].children) {
      const Node& node = tree_.nodes[id];
      if (node.kind != FrameKind::kOverhead || !report_.options().selects(node.function)) continue;
      table_.add({{report_.percent(report_.ns(node.total)).text, Style::kFaint},
                  report_.time(node.total),
                  report_.error(node.total)},
                 report_.nameAndPlace(node.function));
    }
  }

  // One row for all the frames of a level that are too small, if together they are not.
  void addRest(Level& level) {
    const size_t count = level.children.size() - level.next;
    Time rest;
    while (level.next < level.children.size())
      rest += tree_.nodes[level.children[level.next++]].total;
    hid_frames_ = true;
    if (!deservesRow(rest)) return;
    table_.add({report_.percent(report_.ns(rest)), report_.time(rest)},
               {{guide() + counted(count, "smaller frame"), Style::kFaint}});
  }

  Report& report_;
  const CallTree& tree_;
  bool bottom_up_;
  uint64_t least_;
  Table table_;
  std::vector<Level> levels_;
  bool hid_frames_ = false;
};

// Calls `print` with the merged tree or, under --threads, with each thread's.
template <typename Print>
void forEachTree(Report& report, const std::string& title, const std::string& remark, Print print) {
  if (!report.options().threads) {
    report.heading(title, remark);
    print(report.profile().tree);
    return;
  }
  for (const ThreadProfile& thread : report.profile().threads) {
    if (thread.tree.empty()) continue;
    report.heading(absl::StrCat(title, " of ", threadLabel(thread)), remark);
    print(thread.tree);
  }
}

}  // namespace

void printTree(Report& report) {
  const ViewOptions& options = report.options();
  forEachTree(report, "Call tree", report.clockName() + " time, callers above their callees",
              [&](const CallTree& tree) {
                if (!options.filtered()) {
                  TreePrinter(report, tree, /*bottom_up=*/false).print();
                  return;
                }
                const CallTree focused =
                    focus(tree, [&](FunctionId id) { return options.selects(id); });
                TreePrinter(report, focused, /*bottom_up=*/false).print();
              });
}

void printBottomUp(Report& report) {
  forEachTree(report, "Bottom-up tree",
              "each function's self " + report.clockName() + " time, divided among its callers",
              [&](const CallTree& tree) {
                const Time& whole = tree.nodes[0].total;
                const uint64_t least =
                    std::max({percentThreshold(report, whole),
                              wholeNumber(kLeastBottomUpShare * whole.wall_ns), uint64_t{1}});
                const CallTree inverted = bottomUp(tree, least);
                TreePrinter(report, inverted, /*bottom_up=*/true).print();
              });
}

void printHeaviestStack(Report& report) {
  constexpr size_t kOutermost = 2;
  constexpr size_t kInnermost = 5;
  constexpr double kLeastShare = 0.05;
  const CallTree tree = joinSites(report.profile().tree);
  std::vector<const Node*> stack;
  for (NodeId id = 0;;) {
    const std::vector<NodeId> callees = rankedChildren(report, tree, id);
    if (callees.empty()) break;
    id = callees.front();
    if (report.share(report.ns(tree.nodes[id].total)) < kLeastShare) break;
    stack.push_back(&tree.nodes[id]);
  }
  if (stack.size() < 2) return;

  report.heading("Heaviest stack", "each frame's costliest callee");
  Table table({"total", "", "calls", "function"}, 2);
  const size_t skipped =
      stack.size() > kOutermost + kInnermost + 1 ? stack.size() - kOutermost - kInnermost : 0;
  for (size_t i = 0, row = 0; i < stack.size(); ++i, ++row) {
    const std::string guide = row == 0 ? "" : std::string(2 * (row - 1), ' ') + "└ ";
    if (i == kOutermost && skipped > 0) {
      table.add({}, {{guide + counted(skipped, "more frame"), Style::kFaint}});
      i += skipped - 1;
      continue;
    }
    const Node& node = *stack[i];
    table.add(
        {report.percent(report.ns(node.total)), report.time(node.total), report.count(node.calls)},
        describeFrame(report, node, guide));
  }
  table.print(report);
}

}  // namespace pathprof
