// The call tree: --tree and --bottom-up.
#include <algorithm>
#include <utility>

#include <absl/strings/str_cat.h>

#include "tools/base/text.h"
#include "tools/model/bottom_up.h"
#include "tools/report/text/views.h"

namespace pathprof {
namespace {

constexpr double kDefaultMinPercent = 0.5;

// Past this depth, rows state their depth and are indented no further.
constexpr size_t kDeepestIndent = 32;

enum class Direction : uint8_t { kTopDown, kBottomUp };

// What frames are ranked and left out by. Only bottom-up do calls add up as times do.
class Weigher {
 public:
  Weigher(const Report& report, Direction direction)
      : report_(report),
        by_calls_(direction == Direction::kBottomUp && report.options().sort == SortKey::kCalls) {}

  bool byCalls() const { return by_calls_; }
  uint64_t operator()(const Node& node) const {
    return by_calls_ ? node.calls.value : report_.ns(node.total);
  }

  // What --min-percent leaves out, of a whole with that weight.
  uint64_t least(uint64_t whole) const {
    const ViewOptions& options = report_.options();
    return wholeNumber(options.min_percent.value_or(options.top ? 0 : kDefaultMinPercent) / 100 *
                       whole);
  }

 private:
  const Report& report_;
  bool by_calls_;
};

// An overhead node is no row, but a column of its parent's.
std::vector<NodeId> rankedChildren(const Weigher& weigh, const CallTree& tree, NodeId id) {
  std::vector<NodeId> children = tree.nodes[id].children;
  std::erase_if(children,
                [&](NodeId child) { return tree.nodes[child].kind == FrameKind::kOverhead; });
  std::ranges::sort(children, std::greater(),
                    [&](NodeId child) { return std::pair(weigh(tree.nodes[child]), ~child); });
  return children;
}

// The least weight that a frame needs to be among the `top`.
uint64_t leastOfTop(const Weigher& weigh, const CallTree& tree, size_t top) {
  if (top >= tree.nodes.size() - 1) return 0;
  std::vector<uint64_t> weights;
  walk(tree, [&](NodeId id, uint32_t /*depth*/) {
    if (tree.nodes[id].kind == FrameKind::kOverhead) return false;
    if (id != 0) weights.push_back(weigh(tree.nodes[id]));
    return true;
  });
  if (top >= weights.size()) return 0;
  std::ranges::nth_element(weights, weights.begin() + top - 1, std::greater());
  return weights[top - 1];
}

class TreePrinter {
 public:
  // `whole` is the weight of all that is chosen.
  TreePrinter(Report& report, const CallTree& tree, Direction direction, uint64_t whole)
      : report_(report),
        tree_(tree),
        bottom_up_(direction == Direction::kBottomUp),
        weigh_(report, direction),
        whole_(whole),
        least_(std::max(weigh_.least(whole),
                        leastOfTop(weigh_, tree, report.options().top.value_or(kNoLimit)))),
        table_({weigh_.byCalls() ? "of calls"
                : bottom_up_     ? "time"
                                 : "total",
                weigh_.byCalls() ? "time" : "", "", "self", "probes", "waiting", "calls", "longest",
                report.rowNoun()},
               2) {
    table_.dropIfNarrow({2, 4, 7, 5, 3});
  }

  // Returns whether it left out any frames.
  bool print() {
    pushLevel(0);
    for (size_t rows = report_.options().top.value_or(kNoLimit); !levels_.empty();) {
      Level& level = levels_.back();
      if (level.next == level.children.size()) {
        levels_.pop_back();
      } else if (const NodeId id = level.children[level.next];
                 rows > 0 && weigh_(tree_.nodes[id]) >= least_) {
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
      table_.add(
          {weigh_.byCalls() ? "" : report_.percent(report_.ns(root.self)), report_.time(root.self)},
          {report_.name(kNone)});
    }
    table_.print(report_);
    return hid_frames_;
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
    level.children = rankedChildren(weigh_, tree_, id);
    Node rest;
    for (const NodeId child : level.children) {
      if (weigh_(tree_.nodes[child]) >= least_) {
        ++level.rows;
      } else {
        add(rest, child);
      }
    }
    if (level.rows < level.children.size() && deservesRow(rest)) ++level.rows;
  }

  void add(Node& sum, NodeId id) const {
    sum.total += tree_.nodes[id].total;
    addTo(sum.calls.value, tree_.nodes[id].calls.value);
    if (report_.profile().summary.has_estimates) sum.calls.certainty = Certainty::kLowerBound;
  }

  bool deservesRow(const Node& rest) const {
    return weigh_(rest) >= least_ && !report_.options().top;
  }

  // Top-down a site is in the frame above, and bottom-up in the frame itself.
  Text describe(const Node& node) {
    Text text{{guide(), Style::kFaint}, report_.name(node.function), report_.tag(node), "  "};
    if (node.site.known()) {
      text = text + Text{{bottom_up_ ? "at " : "from ", Style::kFaint}, report_.at(node.site)};
    }
    if (node.through == kNone) return text;
    report_.noteFolding();
    return text + Text{{"  through " + report_.name(node.through).text, Style::kTag}};
  }

  std::string guide() const {
    std::string text;
    const size_t depth = levels_.size() - 1;
    for (size_t i = 1; i < std::min(depth, kDeepestIndent); ++i)
      text += levels_[i].done() ? "  " : "│ ";
    if (depth > 0) text += levels_.back().done() ? "└ " : "├ ";
    return depth > kDeepestIndent ? absl::StrCat(text, "(depth ", depth, ") ") : text;
  }

  Span shareOf(const Node& node) const {
    if (!weigh_.byCalls()) return report_.percent(report_.ns(node.total));
    return node.calls.value > 0 ? formatPercent(fraction(node.calls.value, whole_)) : "";
  }

  void addFrame(const Node& node) {
    const bool has_self = !bottom_up_ && node.kind != FrameKind::kSmallInlined;
    table_.add(
        {shareOf(node), report_.time(node.total), report_.error(node.total),
         has_self ? report_.time(node.self) : "", report_.probes(overheadOf(tree_, node).wall_ns),
         report_.waiting(node.total),
         report_.profile().summary.is_all_light ? "" : report_.count(node.calls),
         node.longest.ns() > 0 && node.calls.value > 1 ? formatDuration(node.longest.ns()) : ""},
        describe(node));
  }

  // Only a tree that is upside down or focused has [pathprof] at its root.
  void addOverhead() {
    for (const NodeId id : tree_.nodes[0].children) {
      const Node& node = tree_.nodes[id];
      if (node.kind != FrameKind::kOverhead || !report_.options().selects(node.function)) continue;
      table_.add({{shareOf(node).text, Style::kFaint},
                  report_.time(node.total),
                  report_.error(node.total)},
                 report_.nameAndPlace(node.function));
    }
  }

  // One row for all the frames of a level that are too small, if together they are not.
  void addRest(Level& level) {
    const size_t count = level.children.size() - level.next;
    Node rest;
    while (level.next < level.children.size()) add(rest, level.children[level.next++]);
    hid_frames_ = true;
    if (!deservesRow(rest)) return;
    table_.add({shareOf(rest), report_.time(rest.total), "", "", "", "",
                weigh_.byCalls() ? report_.count(rest.calls) : ""},
               {{guide() + counted(count, "smaller frame"), Style::kFaint}});
  }

  Report& report_;
  const CallTree& tree_;
  bool bottom_up_;
  Weigher weigh_;
  uint64_t whole_;
  uint64_t least_;
  Table table_;
  std::vector<Level> levels_;
  bool hid_frames_ = false;
};

// Calls `print` with the merged tree or, under --threads, with that of each row of threads.
void forEachTree(Report& report, const std::string& title, const std::string& remark,
                 bool (*print)(Report&, const CallTree&), const std::string& left_out) {
  bool hid_frames = false;
  if (report.options().threads) {
    for (const LikeThreads& threads : threadRows(report)) {
      if (threads.members[0]->tree.empty()) continue;
      report.heading(absl::StrCat(title, " of ", threads.label()), remark);
      hid_frames |= print(report, treeOf(threads));
    }
  } else {
    report.heading(title, remark);
    hid_frames = print(report, report.profile().tree);
  }
  if (hid_frames)
    report.line({{"  " + left_out + " are left out (--top=0 shows all)", Style::kFaint}});
}

bool printTopDown(Report& report, const CallTree& whole) {
  const ViewOptions& options = report.options();
  const CallTree focused = options.filtered()
                               ? focus(whole, [&](FunctionId id) { return options.selects(id); })
                               : CallTree();
  const CallTree& tree = options.filtered() ? focused : whole;
  return TreePrinter(report, tree, Direction::kTopDown, report.ns(tree.nodes[0].total)).print();
}

// Once the callers no longer vary, each row up to main would repeat the same figures. This keeps
// two of them. Returns whether it cut any.
bool cutUnvaryingCallers(CallTree& tree) {
  constexpr int kMostUnvarying = 2;
  std::vector<bool> varies(tree.nodes.size());
  for (NodeId id = tree.nodes.size() - 1; id > 0; --id) {
    const Node& parent = tree.nodes[tree.nodes[id].parent];
    if (varies[id] || parent.children.size() > 1) varies[tree.nodes[id].parent] = true;
  }
  bool has_cut = false;
  std::vector<int> unvarying(tree.nodes.size());
  for (NodeId id = 1; id < tree.nodes.size(); ++id) {
    Node& node = tree.nodes[id];
    unvarying[id] = varies[id] || node.parent == 0 ? 0 : unvarying[node.parent] + 1;
    if (unvarying[id] != kMostUnvarying) continue;
    has_cut |= !node.children.empty();
    node.children.clear();
  }
  return has_cut;
}

// What is left out goes by the chosen functions' own time, however small that is.
bool printInverted(Report& report, const CallTree& tree) {
  const ViewOptions& options = report.options();
  const Weigher weigh(report, Direction::kBottomUp);
  Node chosen;
  for (const Node& node : tree.nodes) {
    if (!options.selects(node.function)) continue;
    chosen.total += node.self;
    addTo(chosen.calls.value, node.calls.value);
  }
  BottomUpOptions inverting{.by_site = true,
                            .keep = [&](FunctionId id) { return options.selects(id); }};
  const uint64_t least_kept = std::max(
      {weigh.least(weigh(chosen)), wholeNumber(kLeastBottomUpShare * weigh(chosen)), uint64_t{1}});
  inverting.min_ns = weigh.byCalls() ? UINT64_MAX : least_kept;
  inverting.min_calls = weigh.byCalls() ? least_kept : UINT64_MAX;
  CallTree inverted = bottomUp(report.profile(), tree, inverting);
  const bool has_cut = options.top != kNoLimit && cutUnvaryingCallers(inverted);
  return TreePrinter(report, inverted, Direction::kBottomUp, weigh(chosen)).print() || has_cut;
}

}  // namespace

void printTree(Report& report) {
  forEachTree(report, "Call tree", report.clockName() + " time, callers above their callees",
              printTopDown, "Small frames");
}

void printBottomUp(Report& report) {
  const bool by_calls = Weigher(report, Direction::kBottomUp).byCalls();
  forEachTree(
      report, "Bottom-up tree",
      absl::StrCat("each function's ", by_calls ? "calls" : "self " + report.clockName() + " time",
                   ", divided among the lines that called it"),
      printInverted, "Small frames, and callers that never vary,");
}

}  // namespace pathprof
