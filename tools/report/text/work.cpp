// The overview's answers: what used the CPU, and where the busy threads waited.
#include <algorithm>
#include <span>

#include <absl/strings/str_cat.h>

#include "tools/base/first.h"
#include "tools/report/selection/hot_spots.h"
#include "tools/report/selection/like_threads.h"
#include "tools/report/text/views.h"

namespace pathprof {
namespace {

constexpr size_t kWorkBarWidth = 8;

// Less than this share of the CPU time, or of the busy threads' wall time, is no answer.
constexpr double kLeastNotable = 0.01;

Text describeCaller(Report& report, Caller caller) {
  if (caller.function == kNone) return {};
  return {{"from ", Style::kFaint}, report.name(caller.function), "  ", report.at(caller.site)};
}

Text describeWait(Report& report, const Wait& wait) {
  if (wait.in == Wait::In::kOutside) return {report.name(kNone)};
  if (wait.in == Wait::In::kOwnCode) {
    return {report.isGrouped() ? "" : "preempted, or in page faults: ",
            {"the most in ", Style::kFaint},
            report.name(wait.callee)};
  }
  return Text{report.name(wait.callee), "  "} + describeCaller(report, wait.caller);
}

void printIdle(Report& report, const std::vector<const ThreadProfile*>& idle) {
  uint64_t count = 0;
  Time total;
  for (const ThreadProfile* thread : idle) {
    addTo(count, thread->count);
    total += thread->total();
  }
  const Wait longest = waitsOf(report.profile(), idle).at(0);
  const bool is_all = longest.ns > (1 - kLeastNotable) * total.waitingNs();
  report.line(
      Text{absl::StrCat("  ", counted(count, "thread"), " only idled, for ",
                        formatDuration(total.wall_ns), ", ", is_all ? "in " : "the most in ")} +
      describeWait(report, longest));
}

}  // namespace

void printWork(Report& report, size_t limit) {
  const Profile& profile = report.profile();
  const std::vector<Work> work = workByFunction(profile, profile.tree);
  report.heading("Work", absl::StrCat("CPU time in each ", report.rowNoun(),
                                      report.isGrouped() ? "" : " and the libraries that it calls",
                                      ofAll(std::min(limit, work.size()), work.size())));
  if (work.empty()) report.none("profiled function", "used the CPU");
  Table table({"CPU", "<", "", "", "libraries", "total", "", "calls", report.rowNoun()}, 2);
  table.dropIfNarrow({1, 6, 4, 7});
  for (const Work& row : firstOf(work, limit)) {
    const Function& function = profile.functions[row.function];
    Time both = row.self;
    both += row.in_libraries;
    const bool has_libraries = row.in_libraries.cpu_ns >= kLeastNotable * row.cpuNs();
    table.add(
        {report.percent(row.cpuNs()), report.bar(row.cpuNs(), kWorkBarWidth), report.time(both),
         function.overhead_ns > both.wall_ns ? report.correctionMark(function) : "",
         has_libraries ? report.time(row.in_libraries) : "", report.percent(function.total.cpu_ns),
         report.time(function.total), report.calls(row.function)},
        report.nameAndPlace(row.function));
  }
  const auto probes = std::ranges::find_if(profile.functions, &Function::isOverhead);
  if (probes != profile.functions.end() && probes->self.cpu_ns > 0) {
    table.add(
        {{report.percent(probes->self.cpu_ns).text, Style::kFaint}, "", report.time(probes->self)},
        report.nameAndPlace(probes - profile.functions.begin()));
  }
  table.print(report);
}

void printLibraryWork(Report& report, size_t limit) {
  std::vector<LibraryWork> work = workInLibraries(report.profile(), report.profile().tree);
  std::erase_if(
      work, [&](const LibraryWork& row) { return report.share(row.self.cpu_ns) < kLeastNotable; });
  if (work.empty()) return;
  report.heading("Libraries", "their own CPU time, and the line that asked for most of it");
  Table table({"CPU", "", "calls", "function"}, 2);
  table.dropIfNarrow({2});
  for (const LibraryWork& row : firstOf(work, limit)) {
    Text text{report.name(row.function)};
    if (row.top_caller.function != kNone) {
      const bool is_all = row.top_share > 1 - kLeastNotable;
      text.emplace_back(is_all ? "  " : absl::StrFormat("  %.0f%% ", 100 * row.top_share),
                        Style::kFaint);
    }
    table.add({report.percent(row.self.cpu_ns), report.time(row.self), report.calls(row.function)},
              text + describeCaller(report, row.top_caller));
  }
  table.print(report);
}

void printWaiting(Report& report, size_t limit) {
  std::vector<const ThreadProfile*> busy;
  std::vector<const ThreadProfile*> idle;
  double busy_ns = 0;
  for (const LikeThreads& threads : likeThreads(report.profile(), Clock::kWall)) {
    std::ranges::copy(threads.members, std::back_inserter(threads.idle ? idle : busy));
    busy_ns += threads.idle ? 0 : threads.total.wall_ns;
  }
  std::vector<Wait> waits = waitsOf(report.profile(), busy);
  std::erase_if(waits, [&](const Wait& wait) { return wait.ns < kLeastNotable * busy_ns; });
  if (waits.empty() && idle.empty()) return;

  report.heading("Waiting", waits.empty() ? "the busy threads hardly waited"
                            : idle.empty()
                                ? "time off the CPU, as a share of the wall time"
                                : "time off the CPU, as a share of the busy threads' time");
  Table table({"wait", "", "calls", "in"}, 2);
  table.dropIfNarrow({2});
  for (const Wait& wait : firstOf(waits, limit)) {
    table.add({formatPercent(wait.ns / busy_ns),
               {formatDuration(wait.ns), Style::kWaiting},
               wait.in == Wait::In::kCall ? report.count(wait.calls) : ""},
              describeWait(report, wait));
  }
  table.print(report);
  if (!idle.empty()) printIdle(report, idle);
}

}  // namespace pathprof
