// The hottest paths, each as the decisions that it takes: --paths, and its short form in the
// overview.
#include <algorithm>
#include <map>
#include <utility>

#include <absl/strings/str_cat.h>

#include "tools/base/first.h"
#include "tools/base/text.h"
#include "tools/paths/source_paths.h"
#include "tools/paths/usual_ways.h"
#include "tools/report/text/views.h"

namespace pathprof {
namespace {

constexpr size_t kDefaultPaths = 20;
constexpr size_t kOverviewDecisions = 3;
constexpr size_t kMostInlinedNamed = 3;
constexpr size_t kCutsOfEachFunction = 3;

// The overview leaves out a path with less than this share of the hottest one's time.
constexpr double kLeastOfHottest = 0.01;

// A smaller part of a path's time is not worth telling apart.
constexpr double kLeastPart = 0.01;

class FunctionPrinter {
 public:
  FunctionPrinter(Report& report, FunctionId id)
      : report_(report),
        model_(report.paths()),
        id_(id),
        function_(report.profile().functions[id]),
        home_(function_.definition.file),
        tally_(model_) {
    tally_.add(id);
  }

  void printHeading(size_t paths) {
    Text text = report_.nameAndPlace(id_);
    text.insert(text.begin(), "  ");
    text.emplace_back("  " + counted(paths, "path") + " " + report_.profile().summary.ranOrSeen(),
                      Style::kFaint);
    if (function_.unfinishedPaths() > 0) {
      text.emplace_back(", " + withCommas(function_.unfinishedPaths()) + " unfinished",
                        Style::kWarm);
    }
    report_.line(text);
  }

  void printPath(const HotPath& hot, double all_instructions, size_t most_decisions) {
    const SourcePath& path = hot.path;
    Text text{"    ",
              {absl::StrCat("path ", hot.index + 1), Style::kBold},
              "  ",
              report_.marked(countedWithError(path.runs(), "time") + ", ")};
    const Text cost = describeCost(path, all_instructions);
    text.insert(text.end(), cost.begin(), cost.end());
    report_.line(text);
    const Route route = routeOf(report_.profile(), function_.variants[path.variant],
                                stepsOf(report_.profile(), id_, path));
    printRoute(model_.course(path.from, path.to, home_), route);
    printDecisions(path.told, most_decisions);
  }

  void printCut(const Variant& variant, const CutPath& cut) {
    const SourceGraph graph = model_.graph(variant);
    const std::vector<PathStep> steps = stepsOf(report_.profile(), variant, cut);
    const Route route = shownRoute(model_, id_, routeOf(report_.profile(), variant, cut));
    const std::string call = route.lines.empty()
                                 ? "a call"
                                 : "the call at " + model_.source.place(route.lines.back(), home_);
    const std::string from = cut.number
                                 ? "from " + model_.name(graph.startAt(steps.front().block), home_)
                                 : "by ways that are not known";
    const std::string at_least = cut.count.exact() ? "" : "at least ";
    report_.line({"    ",
                  {at_least + counted(cut.count.value, "time"), Style::kBold},
                  absl::StrCat(", ", from, " to ", call)});
    if (!cut.number) return;
    std::vector<Told> told;
    graph.tell(steps, told);
    printRoute("", route);
    printDecisions(told, kNoLimit);
  }

  void printUsualWays() {
    const char* title = "the usual way through";
    for (const UsualWay& way : commonWays(model_, id_)) {
      report_.line({"    ",
                    {std::exchange(title, "another way"), Style::kBold},
                    "  ",
                    report_.marked(describeShare(way))});
      Table table({"<", ""}, 6);
      for (const WayStep& step : stepsOf(model_, way, id_)) addStep(table, step);
      table.print(report_);
      if (!report_.options().filtered()) break;
    }
  }

 private:
  Text describeCost(const SourcePath& path, double all_instructions) {
    if (path.ns() < 1)
      return {(path.runs().estimated() && path.instructions >= kLeastPart * all_instructions ? "~"
                                                                                             : "") +
              formatPercent(path.instructions / all_instructions) + " of its instructions"};
    Text text{report_.estimate(path.ns()), " (", report_.percent(path.ns()), ")"};
    if (path.calls_ns < kLeastPart * path.ns()) return text;
    text.emplace_back(", " + report_.estimate(path.calls_ns).text + " of it in calls");
    if (path.divided_ns >= kLeastPart * path.ns()) {
      const bool is_all = path.divided_ns > (1 - kLeastPart) * path.calls_ns;
      text.emplace_back(
          absl::StrCat(" (", is_all ? "" : report_.estimate(path.divided_ns).text + " ",
                       "shared with other paths, and divided by their counts)"),
          Style::kFaint);
    }
    return text;
  }

  void printRoute(std::string course, const Route& whole) {
    const Route route = shownRoute(model_, id_, whole);
    const std::string lines = model_.source.lines(route.lines, home_);
    if (!course.empty() && !lines.empty()) course += ": ";
    Text text{"      ", course + lines};
    for (const FunctionId id : firstOf(route.inlined, kMostInlinedNamed)) {
      text.emplace_back(id == route.inlined.front() ? "  through " : ", ", Style::kFaint);
      text.push_back(report_.name(id));
    }
    if (route.inlined.size() > kMostInlinedNamed) {
      text.emplace_back(absl::StrCat(" and ", route.inlined.size() - kMostInlinedNamed, " more"),
                        Style::kFaint);
    }
    if (!course.empty() || !lines.empty() || !route.inlined.empty()) report_.line(text);
  }

  void printDecisions(const std::vector<Told>& told, size_t limit) {
    std::vector<OutcomeId> outcomes(told.size());
    std::ranges::transform(told, outcomes.begin(), &Told::outcome);
    Table table({"<", ""}, 6);
    for (const OutcomeId id : tally_.mostTelling(outcomes, limit)) {
      WayStep step = stepOf(model_, id, id_);
      if (const std::string share = tally_.describeShareOf(id); !share.empty())
        step.remark.insert(0, ", " + share);
      addStep(table, step);
    }
    table.print(report_);
    if (told.size() <= limit) return;
    report_.line({{"      and " + counted(told.size() - limit, "more decision"), Style::kFaint}});
  }

  void addStep(Table& table, const WayStep& step) {
    table.add({{step.place, Style::kFaint}},
              {{step.question, Style::kCode},
               step.question.empty() || step.answer.empty() ? "" : ": ",
               report_.marked(step.answer, Style::kBranch),
               report_.marked(step.remark, Style::kFaint)});
  }

  Report& report_;
  PathModel& model_;
  const FunctionId id_;
  const Function& function_;
  const FileId home_;
  BranchTally tally_;
};

HotPaths hottestChosen(Report& report, size_t limit) {
  const ViewOptions& options = report.options();
  const PathOrder order = options.sort == SortKey::kSelf    ? PathOrder::kOwn
                          : options.sort == SortKey::kCalls ? PathOrder::kCount
                                                            : PathOrder::kTotal;
  const FunctionFilter keep = [&](FunctionId id) { return options.selects(id); };
  return hottestPaths(report.paths(), limit, order, options.filtered() ? keep : nullptr);
}

std::string describePathOrder(const Report& report) {
  const std::optional<SortKey> sort = report.options().sort;
  if (sort == SortKey::kCalls) return "by count";
  if (!report.profile().summary.has_times) return "by the IR instructions that they ran";
  return absl::StrCat("by estimated ", report.clockName(), " time",
                      sort == SortKey::kSelf ? " in their own code" : ", with their calls");
}

void printHottest(Report& report, const std::vector<HotPath>& paths, size_t most_decisions) {
  const bool brief = most_decisions != kNoLimit;
  std::map<FunctionId, size_t> group_of;
  std::vector<std::vector<const HotPath*>> groups;
  for (const HotPath& path : paths) {
    const size_t group = group_of.try_emplace(path.function, groups.size()).first->second;
    groups.resize(group_of.size());
    groups[group].push_back(&path);
  }

  report.heading("Hottest paths", describePathOrder(report));
  if (paths.empty() && report.options().filtered()) {
    report.none("finished path", "runs the chosen functions' code");
  } else if (paths.empty()) {
    report.none("path", "was finished");
  }
  for (const std::vector<const HotPath*>& group : groups) {
    const FunctionId id = group.front()->function;
    const std::vector<SourcePath> all = pathsOf(report.paths(), id).paths;
    double instructions = 0;
    for (const SourcePath& path : all) instructions += path.instructions;
    if (!brief) report.gap();
    FunctionPrinter printer(report, id);
    printer.printHeading(all.size());
    if (!brief) printer.printUsualWays();
    for (const HotPath* path : group) printer.printPath(*path, instructions, most_decisions);
  }
}

void printCutsOf(Report& report, FunctionId id, size_t limit) {
  const Function& function = report.profile().functions[id];
  std::vector<std::pair<const Variant*, const CutPath*>> cuts;
  for (const Variant& variant : function.variants) {
    for (const CutPath& cut : variant.counts.cuts) cuts.emplace_back(&variant, &cut);
  }
  std::ranges::stable_sort(cuts, std::greater(),
                           [](const auto& each) { return each.second->count.value; });
  FunctionPrinter printer(report, id);
  report.gap();
  printer.printHeading(pathsOf(report.paths(), id).paths.size());
  uint64_t rest = function.unfinishedPaths();
  for (const auto& [variant, cut] : std::span(cuts).first(std::min(cuts.size(), limit))) {
    printer.printCut(*variant, *cut);
    rest = excess(rest, cut->count.value);
  }
  if (rest == 0) return;
  const char* where = cuts.size() > limit ? "other ways" : "it is not known where they stopped";
  report.line({{absl::StrCat("    ", counted(rest, "time"), ", ", where), Style::kFaint}});
}

// The functions that were cut most often, each with its commonest cuts.
void printUnfinished(Report& report, size_t limit) {
  const std::vector<Function>& functions = report.profile().functions;
  std::vector<FunctionId> chosen;
  for (FunctionId id = 0; id < functions.size(); ++id) {
    if (report.options().selects(id) && functions[id].unfinishedPaths() > 0 &&
        std::ranges::any_of(functions[id].variants, &Variant::possible_paths)) {
      chosen.push_back(id);
    }
  }
  if (chosen.empty()) return;
  std::ranges::stable_sort(chosen, std::greater(),
                           [&](FunctionId id) { return functions[id].unfinishedPaths(); });

  report.heading("Unfinished paths", "each up to the call that did not come back");
  const size_t shown = std::min(chosen.size(), limit);
  for (const FunctionId id : std::span(chosen).first(shown)) {
    printCutsOf(report, id, report.options().filtered() ? limit : kCutsOfEachFunction);
  }
  report.gap();
  report.more(chosen.size() - shown, "function");
}

}  // namespace

void printTopPaths(Report& report, size_t limit) {
  const ViewOptions& options = report.options();
  std::vector<HotPath> paths = hottestChosen(report, limit).paths;
  while (!options.top && !options.filtered() && !paths.empty() &&
         paths.back().path.ns() < kLeastOfHottest * paths.front().path.ns()) {
    paths.pop_back();
  }
  printHottest(report, paths, kOverviewDecisions);
}

void printPaths(Report& report) {
  const size_t limit = report.options().top.value_or(kDefaultPaths);
  const HotPaths hottest = hottestChosen(report, limit);
  printHottest(report, hottest.paths, kNoLimit);
  report.gap();
  if (!hottest.are_all) report.line({{"  and more paths (--top=0 shows all)", Style::kFaint}});
  printUnfinished(report, limit);
}

}  // namespace pathprof
