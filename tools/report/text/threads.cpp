// --threads, and its short form in the overview: the times of each kind of thread, and the function
// that took most of them.
#include <algorithm>
#include <map>

#include <absl/strings/str_cat.h>

#include "tools/base/first.h"
#include "tools/report/text/views.h"

namespace pathprof {
namespace {

Text busiestFunction(Report& report, const LikeThreads& threads) {
  std::map<FunctionId, uint64_t> self;
  for (const ThreadProfile* thread : threads.members) {
    for (const Node& node : thread->tree.nodes) {
      if (node.kind != FrameKind::kOverhead) addTo(self[node.function], report.ns(node.self));
    }
  }
  if (self.empty()) return {};
  const auto& [id, ns] =
      *std::ranges::max_element(self, {}, [](const auto& entry) { return entry.second; });
  return {report.name(id),
          {" " + formatPercent(fraction(ns, report.ns(threads.total))), Style::kFaint}};
}

// How evenly they shared the work, where each is known by itself.
std::string spreadOfCpu(const LikeThreads& threads) {
  if (threads.members.size() < 2 || threads.members.size() != threads.count) return "";
  const auto cpu_ns = [](const ThreadProfile* thread) { return thread->total().cpu_ns; };
  const auto [least, most] = std::ranges::minmax(threads.members, {}, cpu_ns);
  return formatDuration(cpu_ns(least)) + " to " + formatDuration(cpu_ns(most));
}

std::vector<Span> timesOf(Report& report, const LikeThreads& threads) {
  const bool has_tree = !threads.members[0]->tree.empty();
  const auto timed = [&](const Span& cell) { return has_tree ? cell : ""; };
  return {timed(report.percent(report.ns(threads.total))),
          timed(formatDuration(threads.total.wall_ns)), formatDuration(threads.total.cpu_ns),
          timed({formatDuration(threads.total.waitingNs()), Style::kWaiting}),
          spreadOfCpu(threads)};
}

}  // namespace

std::vector<LikeThreads> threadRows(const Report& report) {
  const ViewOptions& options = report.options();
  return likeThreads(report.profile(), options.clock,
                     options.top == kNoLimit ? Threads::kApart : Threads::kTogether);
}

void printThreads(Report& report) {
  const bool timed = report.profile().summary.has_times;
  const std::vector<LikeThreads> rows = threadRows(report);
  const std::span shown = firstOf(rows, report.options().top.value_or(kNoLimit));

  report.heading("Threads", "by " + (timed ? report.clockName() : "CPU") + " time");
  Table table({"", "wall", "CPU", "waiting", "CPU of each", "tid", "<thread", "<began in",
               timed ? "most self time" : ""},
              2);
  table.dropIfNarrow({4, 7, 5, 3});
  for (const LikeThreads& row : shown) {
    std::vector<Span> cells = timesOf(report, row);
    const uint32_t tid = row.members.size() == 1 ? row.members[0]->tid : 0;
    cells.emplace_back(tid != 0 ? absl::StrCat(tid) : "");
    cells.emplace_back(row.label());
    cells.push_back(row.entry != kNone ? report.narrowName(row.entry) : "");
    table.add(std::move(cells), busiestFunction(report, row));
  }
  table.print(report);
  report.more(rows.size() - shown.size(), "row");
  if (rows.size() < report.profile().threads.size() && shown.size() == rows.size()) {
    report.line({{"  Like threads are one row (--top=0 shows each)", Style::kFaint}});
  }
}

void printBusyThreads(Report& report, size_t limit) {
  std::vector<LikeThreads> rows = likeThreads(report.profile(), Clock::kCpu);
  std::erase_if(rows, [](const LikeThreads& row) { return row.idle; });
  if (rows.empty() || (rows.size() == 1 && (rows[0].main || rows[0].count == 1))) return;
  report.heading("Busy threads", "by CPU time" + ofAll(std::min(limit, rows.size()), rows.size()));
  Table table({"", "wall", "CPU", "waiting", "CPU of each", "<thread", "began in"}, 2);
  table.dropIfNarrow({4, 1});
  for (const LikeThreads& row : firstOf(rows, limit)) {
    std::vector<Span> cells = timesOf(report, row);
    cells.emplace_back(row.label());
    table.add(std::move(cells), row.entry != kNone ? Text{report.name(row.entry)} : Text());
  }
  table.print(report);
}

}  // namespace pathprof
