// The hottest paths, each as the lines that it runs and the decisions that it takes: --paths, and
// its short form in the overview.
#include <algorithm>
#include <map>
#include <utility>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "tools/base/text.h"
#include "tools/report/text/flow_text.h"
#include "tools/report/text/views.h"

namespace pathprof {
namespace {

constexpr size_t kDefaultPaths = 20;
constexpr size_t kOverviewDecisions = 3;
constexpr size_t kCutsOfEachFunction = 3;

// The overview leaves out a path with less than this share of the hottest one's time.
constexpr double kLeastOfHottest = 0.01;

std::string describeBlock(const Report& report, const Variant& variant, uint32_t block,
                          FileId home) {
  const std::vector<SourceLine> lines = routeOf(report.profile(), variant, block).lines;
  return lines.empty() ? absl::StrCat("block ", block) : describeLine(report, lines.front(), home);
}

std::string describeEnds(const Report& report, const Variant& variant, const FlowGraph& graph,
                         const Path& path, FileId home) {
  const uint32_t first = path.steps.front().block;
  const std::string from = path.fromEntry() ? "entry" : describeBlock(report, variant, first, home);
  if (path.leavesFunction()) return from + " to end";
  const uint32_t next = graph.blocks[path.steps.back().block].edges[path.steps.back().edge].to;
  if (next == first) return "around the loop at " + from;
  return absl::StrCat(from, " to ", describeBlock(report, variant, next, home));
}

Text describeRoute(const Report& report, const Route& route, const Path& path, FileId home) {
  Text text{"      "};
  if (route.lines.empty()) {
    text.emplace_back((path.steps.size() == 1 ? "block " : "blocks ") +
                      absl::StrJoin(path.steps, ", ", [](std::string* out, PathStep step) {
                        absl::StrAppend(out, step.block);
                      }));
  } else {
    text.emplace_back((route.lines.size() == 1 ? "line " : "lines ") +
                      describeLines(report, route.lines, home));
  }
  for (const FunctionId id : route.inlined) {
    text.emplace_back(id == route.inlined.front() ? "  through " : ", ", Style::kFaint);
    text.push_back(report.name(id));
  }
  return text;
}

// With a limit, it keeps the decisions that set the path apart: those that go this way least often.
// Those with no line come last.
void printDecisions(Report& report, const FlowGraph& graph, const Path& path, FileId home,
                    size_t limit) {
  std::vector<std::pair<double, size_t>> decisions;  // A rank, and the step.
  for (size_t i = 0; i < path.steps.size(); ++i) {
    const auto [block, edge] = path.steps[i];
    const FlowBlock& at = graph.blocks[block];
    if (edge != kNone && (at.branches() || at.edges[edge].kind == FlowEdge::Kind::kUnwind)) {
      const double share = fraction(at.edges[edge].count, at.count);
      decisions.emplace_back(at.branch.known() ? share : share + 1, i);
    }
  }
  const size_t all = decisions.size();
  std::ranges::sort(decisions);
  decisions.resize(std::min(all, limit));
  std::ranges::sort(decisions, {}, &std::pair<double, size_t>::second);

  Table table({"<", "<", "", ""}, 6);
  for (const auto& [share, i] : decisions) {
    const auto [block, edge] = path.steps[i];
    const FlowBlock& at = graph.blocks[block];
    table.add(
        {at.branch.known() ? describeLine(report, at.branch, home) : absl::StrCat("block ", block),
         "-> " + describeEdge(report, at, at.edges[edge]),
         {edgeShare(at, at.edges[edge]), Style::kFaint}},
        {report.excerpt(at.branch)});
  }
  table.print(report);
  if (all > decisions.size()) {
    report.line({{"      and " + counted(all - decisions.size(), "more decision"), Style::kFaint}});
  }
}

void printPath(Report& report, const FlowGraph& graph, const HotPath& hot, size_t most_decisions) {
  const Function& function = report.profile().functions[hot.function];
  const Variant& variant = function.variants[hot.variant];
  const Path path =
      decodePaths(report.profile(), variant, {&variant.counts.paths[hot.path], 1}).front();
  const FileId home = function.definition.file;
  Text text{"    ", {counted(path.count, "time"), Style::kBold}, ", "};
  if (hot.estimated_ns > 0) {
    text.insert(text.end(),
                {report.estimate(hot.estimated_ns), " (", report.percent(hot.estimated_ns), "), "});
  } else {
    text.emplace_back(formatPercent(hot.share) + " of its instructions, ");
  }
  text.emplace_back(describeEnds(report, variant, graph, path, home));
  text.emplace_back(absl::StrCat("  path ", path.number), Style::kFaint);
  report.line(text);
  report.line(describeRoute(report, routeOf(report.profile(), variant, path.steps), path, home));
  printDecisions(report, graph, path, home, most_decisions);
}

void printCutPath(Report& report, const Function& function, const Variant& variant,
                  const FlowGraph& graph, const CutPath& cut) {
  const FileId home = function.definition.file;
  const Path path{.count = cut.count.value, .steps = stepsOf(report.profile(), variant, cut)};
  const Route route = routeOf(report.profile(), variant, cut);
  const std::string call = route.lines.empty()
                               ? absl::StrCat("a call in block ", cut.block)
                               : "the call at " + describeLine(report, route.lines.back(), home);
  const std::string from = !cut.number ? "by ways that are not known"
                           : path.fromEntry()
                               ? "entry"
                               : describeBlock(report, variant, path.steps.front().block, home);
  const std::string at_least = cut.count.exact() ? "" : "at least ";
  report.line({"    ",
               {at_least + counted(path.count, "time"), Style::kBold},
               absl::StrCat(", ", from, " to ", call)});
  if (!cut.number) return;
  report.line(describeRoute(report, route, path, home));
  printDecisions(report, graph, path, home, kNoLimit);
}

void printVariantHeading(Report& report, FunctionId id, uint32_t index) {
  const Variant& variant = report.profile().functions[id].variants[index];
  Text text = describeVariant(report, id, index);
  text.insert(text.begin(), "  ");
  text.emplace_back(absl::StrCat("  ", withCommas(variant.counts.paths.size()), " of ",
                                 counted(variant.possible_paths, "path"), " ran"),
                    Style::kFaint);
  if (variant.counts.unfinished > 0) {
    text.emplace_back(absl::StrCat(", ", withCommas(variant.counts.unfinished), " unfinished"),
                      Style::kWarm);
  }
  report.line(text);
}

std::vector<HotPath> hottestChosen(const Report& report, size_t limit) {
  const ViewOptions& options = report.options();
  return hottestPaths(report.profile(), limit, options.clock,
                      [&](FunctionId id) { return options.selects(id); });
}

void printHottest(Report& report, const std::vector<HotPath>& paths, size_t most_decisions) {
  const Profile& profile = report.profile();
  const bool brief = most_decisions != kNoLimit;
  std::map<std::pair<FunctionId, uint32_t>, size_t> group_of;
  std::vector<std::vector<HotPath>> groups;
  for (const HotPath& path : paths) {
    const size_t group =
        group_of.try_emplace({path.function, path.variant}, groups.size()).first->second;
    groups.resize(group_of.size());
    groups[group].push_back(path);
  }

  report.heading("Hottest paths", profile.summary.has_times
                                      ? "by estimated self " + report.clockName() + " time"
                                      : "by the IR instructions that they ran");
  if (paths.empty()) {
    report.line({report.options().filtered() ? "  No finished path runs the chosen functions' code."
                                             : "  No path was finished."});
  }
  for (const std::vector<HotPath>& group : groups) {
    const HotPath& first = group.front();
    if (!brief) report.gap();
    printVariantHeading(report, first.function, first.variant);
    const FlowGraph graph =
        flowGraph(profile, profile.functions[first.function].variants[first.variant]);
    for (const HotPath& path : group) printPath(report, graph, path, most_decisions);
  }
}

// The functions that were cut most often, each with its commonest cuts.
void printUnfinished(Report& report, size_t limit) {
  const std::vector<Function>& functions = report.profile().functions;
  std::vector<std::pair<FunctionId, uint32_t>> chosen;
  for (FunctionId id = 0; id < functions.size(); ++id) {
    for (uint32_t i = 0; report.options().selects(id) && i < functions[id].variants.size(); ++i) {
      const Variant& variant = functions[id].variants[i];
      if (variant.possible_paths > 0 && variant.counts.unfinished > 0) chosen.emplace_back(id, i);
    }
  }
  if (chosen.empty()) return;
  std::ranges::sort(chosen, {}, [&](std::pair<FunctionId, uint32_t> each) {
    return std::pair(~functions[each.first].variants[each.second].counts.unfinished, each);
  });

  report.heading("Unfinished paths", "each up to the call that did not come back");
  const size_t shown = std::min(chosen.size(), limit);
  const size_t most_cuts = report.options().filtered() ? limit : kCutsOfEachFunction;
  for (const auto& [id, index] : std::span(chosen).first(shown)) {
    const Variant& variant = functions[id].variants[index];
    const std::span<const CutPath> cuts = variant.counts.cuts;
    const FlowGraph graph = flowGraph(report.profile(), variant);
    report.gap();
    printVariantHeading(report, id, index);
    uint64_t rest = variant.counts.unfinished;
    for (const CutPath& cut : cuts.first(std::min(cuts.size(), most_cuts))) {
      printCutPath(report, functions[id], variant, graph, cut);
      rest = excess(rest, cut.count.value);
    }
    if (rest == 0) continue;
    const char* where =
        cuts.size() > most_cuts ? "other ways" : "it is not known where they stopped";
    report.line({{absl::StrCat("    ", counted(rest, "time"), ", ", where), Style::kFaint}});
  }
  report.gap();
  report.more(chosen.size() - shown, "function");
}

}  // namespace

void printTopPaths(Report& report, size_t limit) {
  const ViewOptions& options = report.options();
  std::vector<HotPath> paths = hottestChosen(report, limit);
  while (!options.top && !options.filtered() && !paths.empty() &&
         paths.back().estimated_ns < kLeastOfHottest * paths.front().estimated_ns) {
    paths.pop_back();
  }
  printHottest(report, paths, kOverviewDecisions);
}

void printPaths(Report& report) {
  const ViewOptions& options = report.options();
  const size_t limit = options.top.value_or(kDefaultPaths);
  // Only decoding tells how many paths run through a function that was inlined.
  std::vector<HotPath> paths = hottestChosen(report, options.filtered() ? kNoLimit : limit);
  const size_t all = options.filtered() ? paths.size() : report.profile().summary.paths_run;
  paths.resize(std::min(paths.size(), limit));
  printHottest(report, paths, kNoLimit);
  report.gap();
  report.more(all - paths.size(), "path");
  printUnfinished(report, limit);
}

}  // namespace pathprof
