#include "tools/report/selection/line_ranking.h"

#include <algorithm>
#include <tuple>

namespace pathprof {

std::vector<const LineFigures*> rankLines(const Profile& profile, const LineTable& table,
                                          const ViewOptions& options, LineOrder order, size_t top) {
  std::vector<const LineFigures*> lines;
  for (const std::vector<LineFigures>& file : table) {
    for (const LineFigures& line : file) {
      const bool is_charged = options.files.empty() && line.function != kNone &&
                              profile.functions[line.function].charged_to_caller;
      if (options.selects(line.function) && options.selectsFile(line.at.file) && !is_charged) {
        lines.push_back(&line);
      }
    }
  }
  const auto rank = [&](const LineFigures& line) {
    const uint64_t figures[] = {line.selfNs(options.clock), line.ownNs(options.clock),
                                line.inclusiveNs(options.clock), 0};
    return std::tuple(line.ran(), figures[static_cast<size_t>(order)], line.count.value,
                      ~line.at.file, ~line.at.line);
  };
  std::ranges::partial_sort(
      lines, lines.begin() + std::min(top, lines.size()),
      [&](const LineFigures* a, const LineFigures* b) { return rank(*a) > rank(*b); });
  return lines;
}

}  // namespace pathprof
