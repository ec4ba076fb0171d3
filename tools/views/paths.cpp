// The hottest paths, each as the lines that it runs and the decisions that it takes: --paths, and
// its short form in the overview.
#include <algorithm>
#include <map>
#include <utility>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "tools/model/text.h"
#include "tools/views/flow_text.h"
#include "tools/views/views.h"

namespace pathprof {
namespace {

constexpr size_t kDefaultPaths = 20;
constexpr size_t kOverviewDecisions = 3;

// The overview leaves out a path with less than this share of the hottest one's time.
constexpr double kLeastOfHottest = 0.01;

std::string describeBlock(const Report& report, const FlowGraph& graph, uint32_t block,
                          FileId home) {
  const std::vector<SourceLine>& lines = graph.blocks[block].own_lines;
  return lines.empty() ? absl::StrCat("block ", block) : describeLine(report, lines.front(), home);
}

std::string describeEnds(const Report& report, const FlowGraph& graph, const Path& path,
                         FileId home) {
  const uint32_t first = path.steps.front().block;
  const std::string from = path.fromEntry() ? "entry" : describeBlock(report, graph, first, home);
  if (path.leavesFunction()) return from + " to end";
  const uint32_t next = graph.blocks[path.steps.back().block].edges[path.steps.back().edge].to;
  if (next == first) return "around the loop at " + from;
  return absl::StrCat(from, " to ", describeBlock(report, graph, next, home));
}

std::string describeRoute(const Report& report, const FlowGraph& graph, const Path& path,
                          FileId home) {
  const std::vector<SourceLine> lines = pathLines(graph, path, &FlowBlock::own_lines);
  if (!lines.empty())
    return (lines.size() == 1 ? "line " : "lines ") + describeLines(report, lines, home);
  return (path.steps.size() == 1 ? "block " : "blocks ") +
         absl::StrJoin(path.steps, ", ",
                       [](std::string* out, PathStep step) { absl::StrAppend(out, step.block); });
}

// With a limit, it keeps the decisions that set the path apart: those that go this way least often.
void printDecisions(Report& report, const FlowGraph& graph, const Path& path, FileId home,
                    size_t limit) {
  std::vector<std::pair<double, size_t>> decisions;  // The edge's share, and the step.
  for (size_t i = 0; i < path.steps.size(); ++i) {
    const auto [block, edge] = path.steps[i];
    const FlowBlock& at = graph.blocks[block];
    if (edge != kNone && (at.branches() || at.edges[edge].kind == FlowEdge::Kind::kUnwind)) {
      decisions.emplace_back(fraction(at.edges[edge].count, at.count), i);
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
         {edgeShare(graph, at, at.edges[edge]), Style::kFaint}},
        {report.excerpt(at.branch)});
  }
  table.print(report);
  if (all > decisions.size()) {
    report.line(
        {{"      and " + counted(all - decisions.size(), "likelier decision"), Style::kFaint}});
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
  text.emplace_back(describeEnds(report, graph, path, home));
  text.emplace_back(absl::StrCat("  path ", path.number), Style::kFaint);
  report.line(text);
  report.line({"      ", describeRoute(report, graph, path, home)});
  printDecisions(report, graph, path, home, most_decisions);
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

// Returns how many paths it printed.
size_t printHottest(Report& report, size_t limit, size_t most_decisions) {
  const Profile& profile = report.profile();
  const ViewOptions& options = report.options();
  std::vector<HotPath> paths = hottestPaths(profile, limit, options.clock,
                                            [&](FunctionId id) { return options.selects(id); });
  const bool brief = most_decisions != kNoLimit;
  while (brief && !options.top && !options.filtered() && !paths.empty() &&
         paths.back().estimated_ns < kLeastOfHottest * paths.front().estimated_ns) {
    paths.pop_back();
  }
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
  if (paths.empty()) report.line({"  No path was finished."});
  for (const std::vector<HotPath>& group : groups) {
    const HotPath& first = group.front();
    if (!brief) report.gap();
    printVariantHeading(report, first.function, first.variant);
    const FlowGraph graph =
        flowGraph(profile, profile.functions[first.function].variants[first.variant]);
    for (const HotPath& path : group) printPath(report, graph, path, most_decisions);
  }
  return paths.size();
}

}  // namespace

void printTopPaths(Report& report, size_t limit) {
  printHottest(report, limit, kOverviewDecisions);
}

void printPaths(Report& report) {
  const std::vector<Function>& functions = report.profile().functions;
  const size_t shown = printHottest(report, report.options().top.value_or(kDefaultPaths), kNoLimit);
  size_t all = 0;
  for (FunctionId id = 0; id < functions.size(); ++id) {
    if (!report.options().selects(id)) continue;
    for (uint32_t i = 0; i < functions[id].variants.size(); ++i) {
      const Variant& variant = functions[id].variants[i];
      all += variant.counts.paths.size();
      if (variant.possible_paths == 0 || !variant.counts.paths.empty() ||
          variant.counts.unfinished == 0)
        continue;
      report.gap();
      printVariantHeading(report, id, i);
    }
    if (report.options().filtered() && functions[id].variants.empty() &&
        functions[id].kind == Function::Kind::kProfiled) {
      report.gap();
      report.line({"  ", report.name(id), " has no paths of its own.",
                   functions[id].skipped.empty()
                       ? " If it was inlined, PATHPROF_PREINLINE=0 gives it some."
                       : ""});
    }
  }
  report.gap();
  report.more(all - shown, "path");
}

}  // namespace pathprof
