// --locks: the locks that threads waited for, and the stacks that held them meanwhile.
#include "tools/timeline/locks.h"

#include <algorithm>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "tools/report/text/views.h"
#include "tools/sum/recording.h"

namespace pathprof {
namespace {

constexpr size_t kLocksShown = 10;
constexpr size_t kStacksShown = 4;
constexpr size_t kCallersShown = 3;
constexpr size_t kThreadNamesShown = 3;

// Threads that nobody named all have the program's name.
bool namesDiffer(const std::vector<RecordedThread>& threads) {
  return std::ranges::adjacent_find(threads, std::not_equal_to(), &RecordedThread::name) !=
         threads.end();
}

Text describeStack(Report& report, const StackWaits& waits) {
  if (!waits.known) {
    return {{waits.unfinished == waits.waits ? "[not released before the trace ended]"
                                             : "[no release was seen]",
             Style::kFaint}};
  }
  const size_t shown = report.options().full_names ? kNoLimit : kCallersShown;
  Text text;
  for (size_t i = 0; i < std::min(shown, waits.stack.size()); ++i) {
    if (i > 0) text.emplace_back(" < ", Style::kFaint);
    text.push_back(report.name(waits.stack[i].function));
    if (!waits.stack[i].at.known()) continue;
    text.emplace_back(" ");
    text.push_back(report.at(waits.stack[i].at));
  }
  if (waits.stack.empty()) text.push_back(report.name(kNone));
  if (waits.stack.size() > shown) text.emplace_back(" < …", Style::kFaint);
  if (waits.threads.empty() || !namesDiffer(report.profile().recording->threads)) return text;
  std::vector<std::string> names(waits.threads.begin(), waits.threads.end());
  if (names.size() > kThreadNamesShown) names.resize(kThreadNamesShown + 1), names.back() = "…";
  text.emplace_back("  on " + absl::StrJoin(names, ", "), Style::kFaint);
  return text;
}

void addStacks(Report& report, const ContendedLock& lock, const std::vector<StackWaits>& stacks,
               Table& table) {
  const size_t most = report.options().top == kNoLimit ? kNoLimit : kStacksShown;
  const auto add = [&](const WaitSum& sum, Text text) {
    table.add({formatPercent(fraction(sum.ns, lock.ns)),
               {formatDuration(sum.ns), Style::kWaiting},
               withCommas(sum.waits),
               formatDuration(sum.longest_ns)},
              std::move(text));
  };
  WaitSum rest;
  for (size_t i = 0; i < stacks.size(); ++i) {
    if (i < most) add(stacks[i], describeStack(report, stacks[i]));
    if (i >= most) rest += stacks[i];
  }
  if (stacks.size() > most)
    add(rest, {{counted(stacks.size() - most, "more stack"), Style::kFaint}});
}

void printLock(Report& report, const ContendedLock& lock) {
  report.gap();
  report.line({"  ",
               {lock.name, Style::kBold},
               lock.is_read_write ? " (read-write): " : ": ",
               {formatDuration(lock.ns), Style::kWaiting},
               absl::StrCat(" in ", counted(lock.waits, "wait")),
               lock.unfinished == 0
                   ? ""
                   : absl::StrCat(", ", withCommas(lock.unfinished), " of which never ended")});
  Table table({"", "waiting", "waits", "longest", "held until released in"}, 4);
  addStacks(report, lock, lock.releasers, table);
  table.add({"", "", "", ""}, {{"waited for in", Style::kFaint}});
  addStacks(report, lock, lock.waiters, table);
  table.print(report);
}

}  // namespace

void printLocks(Report& report) {
  const std::vector<ContendedLock> locks = rankLocks(report.profile(), report.options().matches);
  const size_t shown = std::min(locks.size(), report.options().top.value_or(kLocksShown));
  report.heading("Locks", "by the waiting that they caused, in waits of 20 µs or more");
  if (locks.empty()) report.line({"  There were no such waits."});
  for (size_t i = 0; i < shown; ++i) printLock(report, locks[i]);
  report.more(locks.size() - shown, "lock");
}

}  // namespace pathprof
