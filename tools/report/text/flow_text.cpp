#include "tools/report/text/flow_text.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

namespace pathprof {

std::string describeLines(const Report& report, const std::vector<SourceLine>& lines, FileId home) {
  std::vector<std::string> ranges;
  for (size_t first = 0, last = 0; first < lines.size(); first = ++last) {
    const SourceLine at = lines[first];
    while (last + 1 < lines.size() && lines[last + 1] == SourceLine{at.file, lines[last].line + 1})
      ++last;
    ranges.push_back(at.file == home ? absl::StrCat(at.line) : report.place(at));
    if (last > first) absl::StrAppend(&ranges.back(), "-", lines[last].line);
  }
  return absl::StrJoin(ranges, ", ");
}

std::string describeLine(const Report& report, SourceLine at, FileId home) {
  return at.file == home ? absl::StrCat("line ", at.line) : report.place(at);
}

std::string describeEdge(const Report& report, const FlowBlock& block, const FlowEdge& edge) {
  const std::string to_block = absl::StrCat("block ", edge.to);
  std::string where =
      edge.target.known() ? describeLine(report, edge.target, block.branch.file) : to_block;
  if (const std::string label = edge.label(); !label.empty())
    return absl::StrCat(where, " (", label, ")");
  if (!edge.target.known()) return where;

  int same_line = 0;
  int same_column = 0;
  for (const FlowEdge& other : block.edges) {
    same_line += other.target == edge.target ? 1 : 0;
    same_column += other.target == edge.target && other.target_column == edge.target_column ? 1 : 0;
  }
  if (same_column > 1) return absl::StrCat(where, " (", to_block, ")");
  const bool needs_column = same_line > 1 || edge.target == block.branch;
  return needs_column && edge.target_column > 0 ? absl::StrCat(where, ":", edge.target_column)
                                                : where;
}

std::string edgeShare(const FlowBlock& block, const FlowEdge& edge) {
  double all = 0;
  bool exact = true;
  for (const FlowEdge& each : block.edges) {
    all += each.count;
    exact &= each.certainty == Certainty::kExact;
  }
  if (all == 0) return "";
  return (exact ? "" : "~") + formatPercent(edge.count / all);
}

Text describeVariant(const Report& report, FunctionId id, uint32_t variant) {
  Text text = report.nameAndPlace(id);
  const size_t variants = report.profile().functions[id].variants.size();
  if (variants > 1)
    text.emplace_back(absl::StrCat("  variant ", variant + 1, " of ", variants), Style::kFaint);
  return text;
}

}  // namespace pathprof
