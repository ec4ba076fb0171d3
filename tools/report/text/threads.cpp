// --threads: each thread's times, and the function that took most of them.
#include <algorithm>
#include <map>

#include <absl/strings/str_cat.h>

#include "tools/base/text.h"
#include "tools/report/text/views.h"

namespace pathprof {
namespace {

Text busiestFunction(const Report& report, const CallTree& tree) {
  if (tree.empty()) return {};
  std::map<FunctionId, uint64_t> self;
  for (const Node& node : tree.nodes) {
    if (node.kind != FrameKind::kOverhead) addTo(self[node.function], report.ns(node.self));
  }
  const auto& [id, ns] =
      *std::ranges::max_element(self, {}, [](const auto& entry) { return entry.second; });
  return {report.name(id),
          {" " + formatPercent(fraction(ns, report.ns(tree.nodes[0].total))), Style::kFaint}};
}

}  // namespace

std::string threadLabel(const ThreadProfile& thread) {
  std::string label = thread.name.empty() ? "[unnamed]" : thread.name;
  if (thread.main) label += " [main]";
  return thread.count > 1 ? absl::StrCat(label, " (", counted(thread.count, "thread"), ")") : label;
}

void printThreads(Report& report) {
  std::vector<const ThreadProfile*> threads;
  for (const ThreadProfile& thread : report.profile().threads) threads.push_back(&thread);
  const auto cpu_ns = [](const ThreadProfile& thread) {
    return thread.tree.empty() ? thread.cpu_ns : thread.tree.nodes[0].total.cpu_ns;
  };
  const bool by_wall = report.options().clock == Clock::kWall && report.profile().summary.has_times;
  std::ranges::sort(threads, [&](const ThreadProfile* a, const ThreadProfile* b) {
    return std::pair(by_wall ? b->wall_ns : cpu_ns(*b), a) <
           std::pair(by_wall ? a->wall_ns : cpu_ns(*a), b);
  });
  const size_t all = threads.size();
  threads.resize(std::min(all, report.options().top.value_or(kNoLimit)));

  report.heading("Threads", by_wall ? "by wall time" : "by CPU time");
  Table table({"", "wall", "CPU", "waiting", "tid", "<thread",
               report.profile().summary.has_times ? "most self time" : ""},
              2);
  for (const ThreadProfile* thread : threads) {
    const Time total = thread->tree.empty() ? Time() : thread->tree.nodes[0].total;
    const auto timed = [&](const Span& cell) { return thread->tree.empty() ? "" : cell; };
    table.add({timed(report.percent(report.ns(total))), timed(formatDuration(total.wall_ns)),
               formatDuration(cpu_ns(*thread)),
               timed({formatDuration(total.waitingNs()), Style::kWaiting}),
               thread->tid != 0 ? absl::StrCat(thread->tid) : "", threadLabel(*thread)},
              busiestFunction(report, thread->tree));
  }
  table.print(report);
  report.more(all - threads.size(), "thread");
}

}  // namespace pathprof
