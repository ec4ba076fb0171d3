#include "tools/report/selection/like_threads.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include <absl/strings/str_cat.h>
#include <re2/re2.h>

#include "tools/base/text.h"
#include "tools/model/tree_builder.h"
#include "tools/shape/system_frames.h"

namespace pathprof {
namespace {

// A thread only idled if it was on the CPU for less than this share of its life, and did less than
// that share of the busiest one's work. So a program that only waits has no idle thread.
constexpr double kIdleShareOfLife = 0.01;
constexpr double kIdleShareOfBusiest = 0.02;

FunctionId entryOf(const Profile& profile, const CallTree& tree) {
  for (NodeId id = 0; !tree.empty() && !tree.nodes[id].children.empty();) {
    id = tree.nodes[id].children.front();
    const FunctionId function = tree.nodes[id].function;
    if (!isSystem(profile, function) && !profile.functions[function].isOverhead()) return function;
  }
  return kNone;
}

std::string withoutNumbers(std::string name) {
  static const RE2 number(R"(\d+)");
  RE2::GlobalReplace(&name, number, "*");
  return name;
}

}  // namespace

std::string LikeThreads::label() const {
  const std::string text = absl::StrCat(name.empty() ? "[unnamed]" : name, main ? " [main]" : "");
  return count > 1 ? absl::StrCat(text, " (", counted(count, "thread"), ")") : text;
}

std::vector<LikeThreads> likeThreads(const Profile& profile, Clock clock, Threads how) {
  const auto cpu_of_each = [](const ThreadProfile& thread) {
    return fraction(thread.total().cpu_ns, std::max<uint64_t>(thread.count, 1));
  };
  double busiest_ns = 0;
  for (const ThreadProfile& thread : profile.threads) {
    busiest_ns = std::max(busiest_ns, cpu_of_each(thread));
  }

  std::vector<LikeThreads> rows;
  std::map<std::tuple<std::string, bool, FunctionId, bool>, size_t> row_of;
  for (const ThreadProfile& thread : profile.threads) {
    const Time total = thread.total();
    const bool idle = total.cpu_ns < kIdleShareOfLife * total.wall_ns &&
                      cpu_of_each(thread) < kIdleShareOfBusiest * busiest_ns;
    const FunctionId entry = entryOf(profile, thread.tree);
    const std::string stem = withoutNumbers(thread.name);
    if (how == Threads::kApart) row_of.clear();
    const auto [found, is_new] = row_of.try_emplace({stem, thread.main, entry, idle}, rows.size());
    if (is_new) rows.push_back({thread.name, thread.main, entry, idle, 0, {}, {}});
    LikeThreads& row = rows[found->second];
    if (row.name != thread.name) row.name = stem;
    addTo(row.count, thread.count);
    row.total += total;
    row.members.push_back(&thread);
  }
  std::ranges::sort(rows, [&](const LikeThreads& a, const LikeThreads& b) {
    return std::pair(b.total.ns(clock), a.members[0]) < std::pair(a.total.ns(clock), b.members[0]);
  });
  return rows;
}

CallTree treeOf(const LikeThreads& threads) {
  TreeBuilder builder;
  for (const ThreadProfile* thread : threads.members) {
    builder.addTree(thread->tree, /*keep_sites=*/true);
  }
  return std::move(builder).finish();
}

}  // namespace pathprof
