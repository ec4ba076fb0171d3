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

#include "tools/base/text.h"
#include "tools/compare/path_describer.h"
#include "tools/model/names.h"
#include "tools/report/text/report.h"

namespace pathprof {
namespace {

constexpr size_t kPathsShown = 4;
constexpr double kLeastPathShift = 0.0005;  // Less would be printed as 0.0%.
constexpr double kLeastTimeShare = 0.001;

bool isTime(Change Figures::* figure) {
  return figure != &Figures::calls && figure != &Figures::instructions;
}

// A mean of counts need not be whole.
std::string formatCount(double count) {
  if (count < 100 && count != std::round(count)) return absl::StrFormat("%.2f", count);
  return count < 1e19 ? withCommas(static_cast<uint64_t>(std::round(count)))
                      : absl::StrFormat("%.3g", count);
}

std::string formatValue(double value, Change Figures::* figure) {
  return isTime(figure) ? formatDuration(value) : formatCount(value);
}

std::string formatGrowth(const Change& change) {
  const std::optional<double> percent = change.percent();
  return percent ? absl::StrFormat("%+.1f%%", *percent) : "from 0";
}

const char* nameOf(Change Figures::* figure) {
  if (figure == &Figures::calls) return "calls";
  if (figure == &Figures::instructions) return "instructions";
  return figure == &Figures::cpu_ns ? "CPU time" : "wall time";
}

class DiffPrinter {
 public:
  DiffPrinter(const DiffReport& report, size_t top, const Terminal& terminal, std::ostream& out)
      : report_(report), top_(top), short_names_(terminal.interactive), printer_(out, terminal) {}

  void print() {
    printSide("old  ", report_.before.summary);
    printSide("new  ", report_.after.summary);
    if (report_.comparison.per_run) {
      printer_.paragraph(
          "The runs differ in number, so figures are means for one run. --sums "
          "compares the sums.");
    }
    printWhole();
    printRanking("Self time", &Figures::self_ns);
    printRanking("Calls", &Figures::calls);
    printRanking("Instructions", &Figures::instructions);
    printPathMix();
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
  void printSide(const char* label, const Summary& summary) {
    const absl::Time start =
        absl::UnixEpoch() + absl::Seconds(summary.start_unix_ns / 1'000'000'000);
    printer_.line(
        {{label, Style::kBold},
         absl::StrCat(counted(summary.runs, "run"), ", ",
                      absl::FormatTime("%Y-%m-%d %H:%M:%S UTC", start, absl::UTCTimeZone()), ": ",
                      absl::StrJoin(summary.commands, "; "))});
  }

  std::vector<Span> cells(const Change& change, Change Figures::* figure) {
    marked_ |= !change.exact;
    const Style style = change.delta() > 0 ? Style::kHot : Style::kPlain;
    const std::string sign = absl::StrCat(change.exact ? "" : "~", change.delta() < 0 ? "-" : "+");
    return {formatValue(*change.before, figure),
            formatValue(*change.after, figure),
            {sign + formatValue(std::abs(change.delta()), figure), style},
            {formatGrowth(change), style}};
  }

  Text describe(const FunctionChange& function) const {
    Text text = {
        {short_names_ ? shortName(function.symbol) : demangle(function.symbol), Style::kName}};
    if (!function.place.empty()) {
      text.emplace_back("  " + std::filesystem::path(function.place).filename().string(),
                        Style::kFaint);
    }
    if (function.before == kNone) text.emplace_back("  (only in new)");
    if (function.after == kNone) text.emplace_back("  (only in old)");
    return text;
  }

  void printWhole() {
    Table table({"old", "new", "change", "%", "whole profile"});
    for (const auto figure :
         {&Figures::self_ns, &Figures::cpu_ns, &Figures::calls, &Figures::instructions}) {
      const Change& change = report_.comparison.whole.*figure;
      if (change.known()) table.add(cells(change, figure), {nameOf(figure)});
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

  void printHeading(const char* title, size_t changed, const char* none) {
    printer_.heading(title, changed == 0 ? none
                            : changed <= top_
                                ? ""
                                : absl::StrCat("the greatest ", top_, " of ", changed, " changes"));
  }

  void printRanking(const char* title, Change Figures::* figure) {
    const Change& whole = report_.comparison.whole.*figure;
    if (!whole.known()) return;
    const double floor =
        isTime(figure) ? kLeastTimeShare * std::max(*whole.before, *whole.after) : 0;
    const std::vector<const FunctionChange*> ranked = rank([&](const FunctionChange& function) {
      const Change& change = function.figures.*figure;
      const double size = std::abs(change.delta());
      return size > std::max(floor, change.error) ? size : 0;
    });
    printHeading(title, ranked.size(), isTime(figure) ? "no change that can be told" : "no change");
    if (ranked.empty()) return;
    Table table({"old", "new", "change", "%", "function"});
    for (size_t i = 0; i < std::min(top_, ranked.size()); ++i) {
      table.add(cells(ranked[i]->figures.*figure, figure), describe(*ranked[i]));
    }
    table.print(printer_);
  }

  void printPathMix() {
    if (!report_.before.summary.has_paths || !report_.after.summary.has_paths) return;
    const std::vector<const FunctionChange*> ranked = rank([](const FunctionChange& function) {
      if (function.path_shift.value_or(0) < kLeastPathShift) return 0.0;
      double paths = 0;
      for (const PathChange& path : function.paths) paths += *path.count.before + *path.count.after;
      return *function.path_shift * paths;
    });
    printHeading("Path mix", ranked.size(), "no change");
    for (size_t i = 0; i < std::min(top_, ranked.size()); ++i) {
      if (i > 0) printer_.gap();
      printPaths(*ranked[i]);
    }
  }

  void printPaths(const FunctionChange& function) {
    Text title = describe(function);
    title.emplace_back(
        absl::StrCat("  ", formatPercent(*function.path_shift), " of its paths moved"));
    printer_.line(title);
    Table table({"old", "new", "old count", "new count", "path"}, 2);
    PathDescriber describer(*report_.comparison.paths, function);
    size_t shown = 0;
    for (const PathChange& path : function.paths) {
      if (path.count.delta() == 0) continue;  // Its share moved only because others did.
      if (path.share_before == path.share_after || shown++ == kPathsShown) break;
      table.add({formatPercent(path.share_before), formatPercent(path.share_after),
                 formatCount(*path.count.before), formatCount(*path.count.after)},
                {describer.decisionsOf(path)});
    }
    table.print(printer_);
  }

  void printVerdict(const Gate& gate) {
    if (report_.regressions.empty()) {
      printer_.heading("Passed", absl::StrCat("nothing grew by more than ", gate.percent, "%"));
      return;
    }
    printer_.heading("Failed", absl::StrCat(counted(report_.regressions.size(), "figure"),
                                            " grew by more than ", gate.percent, "%"));
    Table table({"old", "new", "change", "%", "what"});
    for (const Regression& regression : report_.regressions) {
      Text text = regression.function ? describe(*regression.function) : Text{"the whole profile"};
      text.insert(text.begin(), absl::StrCat(nameOf(regression.figure), " of "));
      table.add(cells(regression.change, regression.figure), std::move(text));
    }
    table.print(printer_);
  }

  const DiffReport& report_;
  size_t top_;
  bool short_names_;
  Printer printer_;
  bool marked_ = false;
};

}  // namespace

void printDiffText(const DiffReport& report, size_t top, const Terminal& terminal,
                   std::ostream& out) {
  DiffPrinter(report, top, terminal, out).print();
}

}  // namespace pathprof
