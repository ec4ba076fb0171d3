// pathprof-diff's text: the totals, a ranking for each kind of change, and the gate's verdict.
#include "tools/report/text/diff_text.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <functional>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>
#include <absl/time/time.h>

#include "tools/base/first.h"
#include "tools/base/text.h"
#include "tools/compare/latency_change.h"
#include "tools/compare/path_describer.h"
#include "tools/model/names.h"
#include "tools/report/text/report.h"
#include "tools/shape/shape.h"

namespace pathprof {
namespace {

constexpr size_t kPathsShown = 4;
constexpr size_t kUncheckedShown = 4;
constexpr size_t kSideIndent = 5;
constexpr const char* kNoChangeBeyondNoise = "no change beyond noise";
constexpr double kLeastPathShift = 0.0005;  // Less would be printed as 0.0%.
constexpr double kLeastTimeShare = 0.001;

bool isTime(Change Figures::* figure) {
  return figure != &Figures::calls && figure != &Figures::instructions;
}

// A mean of counts need not be whole.
std::string formatMeanCount(double count) {
  if (count < 100 && count != std::round(count)) return absl::StrFormat("%.2f", count);
  return count < 1e19 ? withCommas(static_cast<uint64_t>(std::round(count)))
                      : absl::StrFormat("%.3g", count);
}

// With only the digits that the change's error leaves.
std::string formatValue(double value, const Change& change, Change Figures::* figure) {
  if (isTime(figure)) return formatDuration(value);
  return formatMeanCount(isEstimate(change.certainty) ? roundToError(value, change.error) : value);
}

std::string formatSide(double value, const Change& change, Change Figures::* figure) {
  if (!isEstimate(change.certainty)) return formatValue(value, change, figure);
  return value == 0 ? kNotSeen : "~" + formatValue(value, change, figure);
}

std::string formatGrowth(const Change& change) {
  const std::optional<double> percent = change.percent();
  if (isEstimate(change.certainty)) {
    if (!percent) return "";
    return absl::StrFormat("~%+.*f%%", change.error < 0.02 * *change.before ? 1 : 0, *percent);
  }
  return percent ? absl::StrFormat("%+.1f%%", *percent) : "from 0";
}

const char* nameOf(Change Figures::* figure) {
  if (const LatencyFigure* latency = asLatency(figure)) return latency->words;
  if (figure == &Figures::calls) return "calls";
  if (figure == &Figures::instructions) return "instructions";
  return figure == &Figures::cpu_ns ? "CPU time" : "wall time";
}

std::string describeScope(const Gate& gate) {
  if (gate.on == Gate::On::kLatency) {
    return "Checked: each function that PATHPROF_CLOCK chose in both, for growth that chance "
           "cannot "
           "explain. Counts and total times were not checked.";
  }
  return absl::StrCat("Checked: the whole profile, and each function in both that grew by ",
                      gate.min_share, "% of it or more. ",
                      gate.on == Gate::On::kCounts
                          ? "Times were not checked; --fail-on=cpu or time does that."
                          : "Counts were not checked.");
}

class DiffPrinter {
 public:
  DiffPrinter(const DiffReport& report, size_t top, const Terminal& terminal, bool full_names,
              std::ostream& out)
      : report_(report), top_(top), full_names_(full_names), printer_(out, terminal, full_names) {}

  void print() {
    printSide("old  ", report_.before);
    printSide("new  ", report_.after);
    if (report_.comparison.per_run) {
      printer_.paragraph(
          "The runs differ in number, so figures are means for one run. --sums "
          "compares the sums.");
    }
    printWhole();
    printLatencies();
    const bool time_moved = !changesIn(&Figures::self_ns).empty();
    if (time_moved) printRanking("Self time", &Figures::self_ns);
    printRanking("Calls", &Figures::calls);
    printRanking("Instructions", &Figures::instructions);
    printPathMix();
    if (!time_moved) printRanking("Self time", &Figures::self_ns);
    if (marked_) {
      printer_.gap();
      printer_.paragraph(
          absl::StrCat(
              "~ rests on samples, ",
              report_.comparison.overhead_ns.known() ? "on the probes' estimated cost, " : "",
              "or on a count that is not exact."),
          Style::kFaint);
    }
    if (report_.gate) printVerdict(*report_.gate);
  }

 private:
  void printSide(const char* label, const Profile& profile) {
    const Summary& summary = profile.summary;
    const absl::Time start =
        absl::UnixEpoch() + absl::Seconds(summary.start_unix_ns / 1'000'000'000);
    printer_.line(
        {{label, Style::kBold},
         absl::StrCat(counted(summary.runs, "run"), ", ",
                      absl::FormatTime("%Y-%m-%d %H:%M:%S UTC", start, absl::UTCTimeZone()), ": ",
                      absl::StrJoin(summary.commands, "; "))});
    if (report_.before.summary.compilers != report_.after.summary.compilers) {
      printer_.paragraph(absl::StrJoin(summary.compilers, " and "), Style::kFaint, kSideIndent);
    }
    for (const std::string& step : describeShape(profile)) {
      printer_.paragraph(step, Style::kWarm, kSideIndent);
    }
  }

  std::vector<Span> cells(const Change& change, Change Figures::* figure) {
    marked_ |= !change.exact;
    const Style style = change.noise > 0 && change.isNoise() ? Style::kFaint
                        : change.delta() > 0                 ? Style::kHot
                                                             : Style::kPlain;
    const std::string sign = absl::StrCat(change.exact ? "" : "~", change.delta() < 0 ? "-" : "+");
    const bool has_error = report_.comparison.has_estimates && change.error >= 1;
    return {formatSide(*change.before, change, figure),
            formatSide(*change.after, change, figure),
            {sign + formatValue(std::abs(change.delta()), change, figure), style},
            {has_error ? "±" + formatValue(change.error, change, figure) : "", Style::kFaint},
            {formatGrowth(change), style}};
  }

  Text describe(const FunctionChange& function) { return describe(report_.comparison, function); }

  Text describe(const Comparison& comparison, const FunctionChange& function) {
    if (!names_.contains(&comparison)) names_.emplace(&comparison, namesOf(comparison));
    const std::string_view name =
        names_.at(&comparison).besidePlace(&function - comparison.functions.data());
    Text text = {full_names_ ? Span(demangle(function.symbol), Style::kName)
                             : Span(name, Style::kName)};
    if (!function.place.empty()) {
      text.emplace_back("  " + std::filesystem::path(function.place).filename().string(),
                        Style::kFaint);
    }
    if (function.before == kNone) text.emplace_back("  (only in new)");
    if (function.after == kNone) text.emplace_back("  (only in old)");
    return text;
  }

  void printWhole() {
    Table table({"old", "new", "change", "", "%", "whole profile"});
    const Figures& whole = report_.comparison.whole;
    std::array order{&Figures::self_ns, &Figures::cpu_ns, &Figures::calls, &Figures::instructions};
    if (whole.self_ns.isNoise() && whole.cpu_ns.isNoise())
      std::ranges::rotate(order, order.begin() + 2);
    for (const auto figure : order) {
      const Change& change = whole.*figure;
      const bool is_noise = change.isNoise() && change.delta() != 0;
      if (change.known()) {
        table.add(
            cells(change, figure),
            {nameOf(figure), {is_noise ? ", within the noise between runs" : "", Style::kFaint}});
      }
      if (figure != &Figures::cpu_ns || !report_.comparison.overhead_ns.known()) continue;
      std::vector<Span> probes = cells(report_.comparison.overhead_ns, figure);
      for (Span& cell : probes) cell.style = Style::kFaint;
      table.add(std::move(probes), {{"of which pathprof's probes", Style::kFaint}});
    }
    printer_.gap();
    table.print(printer_);
  }

  // The functions whose score is above 0, the greatest first.
  std::vector<const FunctionChange*> rank(
      const std::function<double(const FunctionChange&)>& score) {
    std::vector<std::pair<double, const FunctionChange*>> scored;
    for (const FunctionChange& function : report_.comparison.functions) {
      if (const double value = score(function); value > 0) scored.emplace_back(-value, &function);
    }
    std::ranges::sort(scored);
    std::vector<const FunctionChange*> ranked;
    ranked.reserve(scored.size());
    for (const auto& [value, function] : scored) ranked.push_back(function);
    return ranked;
  }

  const char* noChangeInCounts() const {
    return report_.comparison.has_estimates ? kNoChangeBeyondNoise : "no change";
  }

  void printHeading(const char* title, size_t changed, const char* none) {
    printer_.heading(title, changed == 0 ? none
                            : changed <= top_
                                ? ""
                                : absl::StrCat("the greatest ", top_, " of ", changed, " changes"));
  }

  std::vector<const FunctionChange*> changesIn(Change Figures::* figure) {
    const Change& whole = report_.comparison.whole.*figure;
    if (!whole.known()) return {};
    const double floor =
        isTime(figure) ? kLeastTimeShare * std::max(*whole.before, *whole.after) : 0;
    return rank([&](const FunctionChange& function) {
      const Change& change = function.figures.*figure;
      const double size = std::abs(change.delta());
      return size > floor && !change.isNoise() ? size : 0;
    });
  }

  void printRanking(const char* title, Change Figures::* figure) {
    if (!(report_.comparison.whole.*figure).known()) return;
    const std::vector<const FunctionChange*> ranked = changesIn(figure);
    printHeading(title, ranked.size(), isTime(figure) ? kNoChangeBeyondNoise : noChangeInCounts());
    if (ranked.empty()) return;
    Table table({"old", "new", "change", "", "%", "function"});
    for (size_t i = 0; i < std::min(top_, ranked.size()); ++i) {
      table.add(cells(ranked[i]->figures.*figure, figure), describe(*ranked[i]));
    }
    table.print(printer_);
  }

  void printLatencies() {
    const std::vector<const FunctionChange*> ranked = rank([](const FunctionChange& function) {
      double score = 0;
      for (const LatencyFigure& each : kLatencyFigures) {
        const Change& change = function.figures.*each.figure;
        if (change.known()) score += 1 + (change.isNoise() ? 0 : std::abs(change.delta()));
      }
      return score;
    });
    if (ranked.empty()) return;
    printer_.heading("Latency",
                     "of one call" + ofAll(std::min(top_, ranked.size()), ranked.size()));
    for (const FunctionChange* function : firstOf(ranked, top_)) {
      printer_.line(describe(*function));
      Table table({"old", "new", "change", "", "%", ""}, 2);
      for (const LatencyFigure& each : kLatencyFigures) {
        const Change& change = function->figures.*each.figure;
        table.add(cells(change, each.figure),
                  {each.words, {change.isNoise() ? ", within the noise" : "", Style::kFaint}});
      }
      table.print(printer_);
    }
  }

  void printPathMix() {
    if (!report_.before.summary.has_paths || !report_.after.summary.has_paths) return;
    const std::vector<const FunctionChange*> ranked = rank([](const FunctionChange& function) {
      if (function.path_shift.value_or(0) < kLeastPathShift) return 0.0;
      double paths = 0;
      for (const PathChange& path : function.paths) paths += *path.count.before + *path.count.after;
      return *function.path_shift * paths;
    });
    printHeading("Path mix", ranked.size(), noChangeInCounts());
    for (size_t i = 0; i < std::min(top_, ranked.size()); ++i) {
      if (i > 0) printer_.gap();
      printPaths(*ranked[i]);
    }
  }

  void printPaths(const FunctionChange& function) {
    Text title = describe(function);
    title.emplace_back(absl::StrCat(function.paths[0].count.exact ? "  " : "  at least ~",
                                    formatPercent(*function.path_shift), " of its paths moved"));
    printer_.line(title);
    Table table({"old", "new", "old count", "new count", "path"}, 2);
    PathDescriber describer(*report_.comparison.paths, function);
    size_t shown = 0;
    for (const PathChange& path : function.paths) {
      if (path.count.delta() == 0) continue;  // Its share moved only because others did.
      if (path.shareBeyondNoise() == 0 || shown++ == kPathsShown) break;
      marked_ |= !path.count.exact;
      const std::string mark = path.count.exact ? "" : "~";
      table.add({mark + formatPercent(path.share_before), mark + formatPercent(path.share_after),
                 formatSide(*path.count.before, path.count, &Figures::calls),
                 formatSide(*path.count.after, path.count, &Figures::calls)},
                {describer.decisionsOf(path)});
    }
    table.print(printer_);
  }

  void printGrowth(std::span<const Regression> all) {
    Table table({"old", "new", "change", "", "%", "what"});
    for (const Regression& growth : all) {
      const Comparison& judged = report_.judged != nullptr ? *report_.judged : report_.comparison;
      table.add(
          cells(growth.change, growth.figure),
          Text{absl::StrCat(nameOf(growth.figure), " of ")} +
              (growth.function ? describe(judged, *growth.function) : Text{"the whole profile"}));
    }
    table.print(printer_);
  }

  std::string describeChecked(const Gate& gate) const {
    if (gate.on == Gate::On::kLatency) return nameOf(gate.latency);
    if (gate.on != Gate::On::kCounts) return gate.on == Gate::On::kCpu ? "CPU time" : "wall time";
    const bool has_instructions = report_.comparison.whole.instructions.known();
    return has_instructions ? "count of calls or instructions" : "count of calls";
  }

  void printVerdict(const Gate& gate) {
    const std::string limit = absl::StrCat(" grew by more than ", gate.percent, "%");
    if (report_.regressions.empty()) {
      const std::string shown = absl::StrCat(" was shown to grow by more than ", gate.percent, "%");
      printer_.heading("Passed",
                       "no " + describeChecked(gate) + (report_.undecided.empty() ? limit : shown));
    } else {
      printer_.heading("Failed", counted(report_.regressions.size(), "figure") + limit);
      printGrowth(report_.regressions);
    }
    printer_.paragraph(describeScope(gate), Style::kFaint);
    if (!report_.undecided.empty()) {
      printer_.heading("Undecided",
                       absl::StrCat("too rough to tell whether ",
                                    counted(report_.undecided.size(), "figure"), limit));
      printGrowth(firstOf(report_.undecided, kUncheckedShown));
    }
    if (report_.unchecked.empty()) return;
    printer_.heading("Warning", "time that was not checked grew far beyond its noise");
    printGrowth(firstOf(report_.unchecked, kUncheckedShown));
  }

  const DiffReport& report_;
  size_t top_;
  bool full_names_;
  std::map<const Comparison*, ShownNames> names_;
  Printer printer_;
  bool marked_ = false;
};

}  // namespace

void printDiffText(const DiffReport& report, size_t top, const Terminal& terminal,
                   std::ostream& out, bool full_names) {
  DiffPrinter(report, top, terminal, full_names, out).print();
}

}  // namespace pathprof
