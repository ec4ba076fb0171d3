// --edges: each function's blocks, and how often each edge was taken.
#include <algorithm>

#include <absl/strings/str_cat.h>

#include "tools/base/text.h"
#include "tools/report/text/flow_text.h"
#include "tools/report/text/views.h"

namespace pathprof {
namespace {

void printGraph(Report& report, FunctionId id, uint32_t index) {
  const Function& function = report.profile().functions[id];
  const Variant& variant = function.variants[index];
  const FlowGraph graph = flowGraph(report.profile(), variant);
  Text heading = describeVariant(report, id, index);
  heading.insert(heading.begin(), "  ");
  heading.emplace_back("  entered " + counted(variant.entries, "time"), Style::kFaint);
  if (variant.counts.unfinished > 0) {
    heading.emplace_back(absl::StrCat(", ", withCommas(variant.counts.unfinished), " unfinished"),
                         Style::kWarm);
  }
  report.gap();
  report.line(heading);

  Table table({"count", "", "<block", report.profile().summary.has_lines ? "lines" : ""}, 4);
  for (uint32_t i = 0; i < graph.blocks.size(); ++i) {
    const FlowBlock& block = graph.blocks[i];
    const Route route = routeOf(report.profile(), variant, i);
    table.add({report.count({block.count, block.certainty}), "", {absl::StrCat(i), Style::kBold}},
              {describeLines(report, route.lines, function.definition.file)});
    for (const FlowEdge& edge : block.edges) {
      const bool chooses = block.edges.size() > 1;
      const std::string why =
          edge.target.known() ? describeEdge(report, block, edge) : edge.label();
      table.add({report.count({edge.count, edge.certainty}), chooses ? edgeShare(block, edge) : "",
                 absl::StrCat("  -> ", edge.to)},
                {{chooses ? why : "", Style::kFaint}});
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
  std::vector<FunctionId> ids = rankFunctions(
      profile, options, SortKey::kSelf, options.filtered() ? NeverRan::kKeep : NeverRan::kLeaveOut);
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
