// The call trees that the flame graph draws.
#include <absl/strings/str_cat.h>

#include "tools/report/html/json_figures.h"
#include "tools/report/html/report_parts.h"

namespace pathprof {
namespace {

constexpr size_t kMostThreads = 32;

// In the page the root is no one's parent: it is the frame of the time outside profiled code, and
// is named by the number after the last function's.
Json treePart(const Profile& profile, const CallTree& by_site) {
  Columns table{"parent", "name",           "kind",         "self",         "waiting",
                "calls",  "callsCertainty", "selfVariance", "totalVariance"};
  for (const Node& node : joinSites(by_site).nodes) {
    const bool root = node.kind == FrameKind::kRoot;
    table.addRow(root || node.parent == 0 ? -1 : int64_t{node.parent},
                 root ? profile.functions.size() : node.function, node.kind, node.self.wall_ns,
                 node.self.waitingNs(), valueOf(node.calls), node.calls.certainty,
                 std::round(node.self.variance),
                 std::round((root ? node.self : node.total).variance));
  }
  return table.take();
}

std::string threadTitle(const ThreadProfile& thread) {
  const std::string name = thread.name.empty() ? "unnamed" : thread.name;
  if (thread.count > 1) return absl::StrCat(name, " (", thread.count, " threads)");
  if (thread.main) return absl::StrCat(name, " (main)");
  return thread.tid == 0 ? name : absl::StrCat(name, " (", thread.tid, ")");
}

}  // namespace

Json addTreeParts(const Profile& profile, PageWriter& page) {
  if (!profile.tree.empty()) page.addPart("tree", treePart(profile, profile.tree));
  Json threads = Json::array();
  for (const ThreadProfile& thread : profile.threads) {
    if (threads.size() == kMostThreads) break;
    const bool has_tree = profile.threads.size() > 1 && !thread.tree.empty();
    if (has_tree)
      page.addPart(absl::StrCat("tree-", threads.size()), treePart(profile, thread.tree));
    threads.push_back({{"name", threadTitle(thread)},
                       {"wall", thread.wall_ns},
                       {"cpu", thread.tree.empty() ? 0 : thread.tree.nodes[0].total.cpu_ns},
                       {"hasTree", has_tree}});
  }
  return threads;
}

}  // namespace pathprof
