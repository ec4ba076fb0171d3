// --slowest: what the slow calls of each function did that its typical ones did not, and then the
// very slowest, one by one.
#include <algorithm>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "tools/base/first.h"
#include "tools/base/text.h"
#include "tools/latency/slow_words.h"
#include "tools/report/selection/latency_ranking.h"
#include "tools/report/text/views.h"

namespace pathprof {
namespace {

constexpr size_t kDefaultSlowFunctions = 5;
constexpr size_t kDefaultSlowCalls = 3;
constexpr size_t kMostCallers = 4;

void printDifference(Report& report, const Difference& difference) {
  using enum Difference::Kind;
  const Style style = difference.kind == kDecision  ? Style::kCode
                      : difference.kind == kCallee  ? Style::kName
                      : difference.kind == kOwnCode ? Style::kPlain
                                                    : Style::kWaiting;
  report.line({"      ",
               {difference.subject, style},
               ": ",
               report.marked(difference.text),
               "  ",
               {difference.place, Style::kFaint}});
  for (const std::string& remark : difference.remarks) report.paragraph(remark, Style::kFaint, 8);
}

void printCall(Report& report, const SlowCall& call, const Account& account, SlowWords& words) {
  const Profile& profile = report.profile();
  const std::string callers =
      words.chain(callersOf(profile, call, report.options().show_system), kMostCallers);
  report.line({"      ",
               {formatDuration(call.ns), Style::kBold},
               absl::StrCat(" at ", words.describeStart(call), " in ",
                            call.thread_name.empty() ? "thread" : call.thread_name, " ", call.tid),
               callers.empty() ? "" : ", from ",
               {callers, Style::kName}});
  report.paragraph(report.marked(words.describeTimes(account)).text, Style::kPlain, 8);
  if (account.outcomes.empty()) return;
  report.paragraph(absl::StrJoin(account.outcomes, "; ",
                                 [&](std::string* out, const OutcomeRates& rates) {
                                   *out += words.describe(rates);
                                 }),
                   Style::kPlain, 8);
}

void printSlowestOf(Report& report, const FunctionLatency& latency) {
  SlowCalls slow(report.paths(), latency);
  SlowWords words(
      report.paths(), [&](FunctionId id) { return report.name(id).text; }, latency.function);
  Text heading = Text{"  "} + report.nameAndPlace(latency.function);
  heading.emplace_back(absl::StrCat("  ", counted(latency.histogram.calls(), "call"),
                                    "; the median is ",
                                    formatDuration(latency.histogram.percentileNs(500))));
  report.line(heading);
  for (const std::string& caution : SlowWords::cautions(slow))
    report.paragraph(caution, Style::kWarm, 4);
  for (const Tier& tier : slow.tiers()) {
    report.line({"    ", {SlowWords::introduce(slow, tier), Style::kBold}});
    const std::vector<Difference> differences = words.differences(slow, tier);
    for (const Difference& difference : differences) printDifference(report, difference);
    if (differences.empty()) report.line({"      Nothing that was recorded sets them apart."});
  }
  const auto calls = firstOf(latency.slowest, report.options().top.value_or(kDefaultSlowCalls));
  if (calls.empty()) return;
  report.line({"    ",
               {"one by one", Style::kBold},
               "  ",
               {counted(calls.size(), "call") + " of the " + withCommas(latency.slowest.size()) +
                    " that were kept",
                Style::kFaint}});
  for (const SlowCall& call : calls) printCall(report, call, slow.explain(call), words);
}

}  // namespace

void printSlowest(Report& report) {
  const ViewOptions& options = report.options();
  const std::vector<FunctionLatency> all = rankLatencies(report.profile(), options);
  const size_t shown =
      std::min(all.size(), std::max(options.top.value_or(0), kDefaultSlowFunctions));
  report.heading("Slowest calls", "and what they did that a typical call did not");
  if (all.empty()) report.line({"  PATHPROF_CLOCK chose none of these functions."});
  for (const FunctionLatency& latency : std::span(all).first(shown)) {
    printSlowestOf(report, latency);
    report.gap();
  }
  report.more(all.size() - shown, "function");
}

}  // namespace pathprof
