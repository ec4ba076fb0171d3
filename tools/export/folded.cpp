// Writes the call tree as folded stacks.
#include "tools/export/folded.h"

#include <algorithm>

#include <absl/strings/str_cat.h>

#include "tools/base/text.h"
#include "tools/export/distinct_names.h"

namespace pathprof {
namespace {

// Each line repeats its callers, so a deep tree's output is quadratic in the tree's size.
constexpr size_t kMaxGibibytes = 4;

// The format has no escapes, and a semicolon would split the frame.
std::string frameName(const DistinctNames& names, FunctionId function) {
  std::string name = printable(names.of(function));
  std::ranges::replace(name, ';', ':');
  return name;
}

bool hasLine(const Node& node, Clock clock) {
  return node.self.ns(clock) > 0 || (node.kind != FrameKind::kRoot && node.children.empty());
}

}  // namespace

absl::StatusOr<Exported> exportFolded(const Profile& profile, const ExportOptions& options) {
  const CallTree tree = joinSites(profile.tree);
  if (tree.empty()) return Exported{};

  const DistinctNames distinct(profile);
  std::vector<std::string> names(profile.functions.size());
  std::vector<size_t> lengths(tree.nodes.size());  // Of each stack, with a separator after it.
  size_t total = 0;
  for (NodeId id = 1; id < tree.nodes.size(); ++id) {
    const Node& node = tree.nodes[id];
    std::string& name = names[node.function];
    if (name.empty()) name = frameName(distinct, node.function);
    lengths[id] = lengths[node.parent] + name.size() + 1;
    if (hasLine(node, options.clock)) total += lengths[id];
  }
  if (total > kMaxGibibytes << 30) {
    return absl::ResourceExhaustedError(
        absl::StrCat("The folded stacks would take over ", kMaxGibibytes,
                     " GiB. The format callgrind does not repeat each frame's callers."));
  }

  Exported exported;
  std::string stack;
  walk(tree, [&](NodeId id, uint32_t depth) {
    const Node& node = tree.nodes[id];
    if (depth == 0) {
      stack = frameName(distinct, kNone);
    } else {
      stack.resize(lengths[node.parent], ';');
      stack += names[node.function];
    }
    if (hasLine(node, options.clock)) {
      absl::StrAppend(&exported.bytes, stack, " ", node.self.ns(options.clock), "\n");
    }
    return true;
  });
  return exported;
}

}  // namespace pathprof
