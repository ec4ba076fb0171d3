// The overview's stack: from the root, each frame's costliest callee.
#include <algorithm>

#include "tools/base/text.h"
#include "tools/report/text/views.h"
#include "tools/shape/system_frames.h"

namespace pathprof {
namespace {

constexpr size_t kMostStackRows = 8;
constexpr double kLeastStackShare = 0.05;

std::vector<const Node*> heaviestStack(const Report& report, const CallTree& tree) {
  const auto weight = [&](NodeId id) {
    return tree.nodes[id].kind == FrameKind::kOverhead ? 0 : report.ns(tree.nodes[id].total);
  };
  std::vector<const Node*> stack;
  for (NodeId id = 0; !tree.nodes[id].children.empty();) {
    id = *std::ranges::max_element(tree.nodes[id].children, {}, weight);
    if (report.share(weight(id)) < kLeastStackShare) break;
    stack.push_back(&tree.nodes[id]);
  }
  return stack;
}

// Where there are too many, the frames that say least go first: the system's, and then those that
// pass on nearly all of their time. The innermost always stays, as do the user's first and last.
std::vector<bool> framesToShow(const Report& report, const std::vector<const Node*>& stack) {
  const Profile& profile = report.profile();
  std::vector<std::pair<double, size_t>> worth;
  const auto is_users = [&](const Node* node) {
    return !isSystem(profile, node->function) && node->kind != FrameKind::kLibrary;
  };
  const size_t first = std::ranges::find_if(stack, is_users) - stack.begin();
  const size_t after_last = stack.rend() - std::find_if(stack.rbegin(), stack.rend(), is_users);
  for (size_t i = 0; i < stack.size(); ++i) {
    const bool is_system = isSystem(profile, stack[i]->function);
    const bool stays = i + 1 == stack.size() || i == first || i + 1 == after_last;
    const double kept_ns =
        stays ? HUGE_VAL : excess(report.ns(stack[i]->total), report.ns(stack[i + 1]->total));
    worth.emplace_back(is_system && !stays ? -1 : kept_ns, i);
  }
  std::ranges::sort(worth, std::greater());
  std::vector<bool> shown(stack.size());
  for (size_t i = 0; i < std::min(stack.size(), kMostStackRows); ++i) shown[worth[i].second] = true;
  return shown;
}

}  // namespace

void printHeaviestStack(Report& report) {
  const CallTree tree = joinSites(report.profile().tree);
  const std::vector<const Node*> stack = heaviestStack(report, tree);
  if (stack.size() < 2) return;

  report.heading("Heaviest stack",
                 "each frame's costliest callee, by " + report.clockName() + " time");
  Table table({"total", "", "calls", report.rowNoun()}, 2);
  table.dropIfNarrow({2});
  const std::vector<bool> shown = framesToShow(report, stack);
  for (size_t i = 0, row = 0, skipped = 0; i < stack.size(); ++i) {
    if (!shown[i]) {
      ++skipped;
      continue;
    }
    const Node& node = *stack[i];
    Text text{{row == 0 ? "" : std::string(row - 1, ' ') + "└ ", Style::kFaint},
              report.name(node.function),
              report.tag(node)};
    if (skipped > 0)
      text.emplace_back("  (" + counted(skipped, "frame") + " between)", Style::kFaint);
    table.add(
        {report.percent(report.ns(node.total)), report.time(node.total), report.count(node.calls)},
        text);
    ++row;
    skipped = 0;
  }
  table.print(report);
}

}  // namespace pathprof
