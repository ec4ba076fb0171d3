// --edges: each function's blocks, and how often each edge was taken.
#include <algorithm>

#include <absl/strings/str_cat.h>

#include "tools/base/text.h"
#include "tools/report/text/views.h"

namespace pathprof {
namespace {

// What share of the block's departures took the edge, if it has several.
Span edgeShare(Report& report, const FlowBlock& block, Count all, const FlowEdge& edge) {
  const bool is_unseen = edge.taken().estimated() && edge.count == 0;
  if (all.value == 0 || block.edges.size() < 2 || is_unseen) return "";
  return report.marked(formatShare(edge.taken(), all));
}

void printGraph(Report& report, FunctionId id, uint32_t index) {
  const Function& function = report.profile().functions[id];
  const Variant& variant = function.variants[index];
  const FlowGraph graph = flowGraph(report.profile(), variant);
  const FileId home = function.definition.file;
  PathModel& model = report.paths();
  const auto outcomes = model.decisions.outcomesOf(variant, /*with_system=*/true);
  Text heading = report.nameAndPlace(id);
  heading.insert(heading.begin(), "  ");
  if (function.variants.size() > 1) {
    heading.emplace_back(absl::StrCat("  variant ", index + 1, " of ", function.variants.size()),
                         Style::kFaint);
  }
  heading.emplace_back(variant.entered().undecided()
                           ? "  not seen to be entered"
                           : "  entered " + counted(variant.entered(), "time"),
                       Style::kFaint);
  if (variant.counts.unfinished > 0) {
    heading.emplace_back(absl::StrCat(", ", withCommas(variant.counts.unfinished), " unfinished"),
                         Style::kWarm);
  }
  report.gap();
  report.line(heading);

  Table table({"count", "", "", "<block", ""}, 4);
  uint32_t next_edge = 0;
  for (uint32_t i = 0; i < graph.blocks.size(); ++i) {
    const FlowBlock& block = graph.blocks[i];
    table.add({report.count(block.entered()),
               report.error(block.entered()),
               "",
               {absl::StrCat(i), Style::kBold}},
              {model.source.lines(routeOf(report.profile(), variant, i).lines, home)});
    const Count left = block.left();
    for (const FlowEdge& edge : block.edges) {
      std::string why;
      for (const auto [outcome, withdraws] : outcomes[next_edge++]) {
        if (!withdraws) why += (why.empty() ? "" : "; ") + model.wording.sentence(outcome, home);
      }
      table.add({report.count(edge.taken()), report.error(edge.taken()),
                 edgeShare(report, block, left, edge), absl::StrCat("  -> ", edge.to)},
                {{why, Style::kFaint}});
    }
  }
  table.print(report);
}

// The chosen functions, and those that they were inlined into.
std::vector<bool> withHosts(const Profile& profile, const ViewOptions& options) {
  std::vector<bool> matches(profile.functions.size());
  for (FunctionId id = 0; id < matches.size(); ++id) {
    matches[id] = std::ranges::any_of(profile.functions[id].variants, [&](const Variant& variant) {
      const std::vector<bool> blocks =
          blocksOf(profile, variant, [&](FunctionId each) { return options.selects(each); });
      return std::ranges::find(blocks, true) != blocks.end();
    });
  }
  return matches;
}

}  // namespace

void printEdges(Report& report) {
  const Profile& profile = report.profile();
  ViewOptions options = report.options();
  if (options.filtered()) options.matches = withHosts(profile, options);
  std::vector<FunctionId> ids =
      rankCode(profile, options, options.filtered() ? NeverRan::kKeep : NeverRan::kLeaveOut);
  std::erase_if(ids, [&](FunctionId id) { return profile.functions[id].variants.empty(); });
  const size_t shown = std::min(ids.size(), options.top.value_or(kNoLimit));
  report.heading("Blocks and edges", "block 0 is the entry");
  for (size_t i = 0; i < shown; ++i) {
    for (uint32_t k = 0; k < profile.functions[ids[i]].variants.size(); ++k)
      printGraph(report, ids[i], k);
  }
  report.gap();
  report.more(ids.size() - shown, "function");
}

}  // namespace pathprof
