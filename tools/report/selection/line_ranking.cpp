#include "tools/report/selection/line_ranking.h"

#include <algorithm>
#include <tuple>

namespace pathprof {

std::vector<const LineFigures*> rankLines(const LineTable& table, const ViewOptions& options,
                                          size_t top) {
  std::vector<const LineFigures*> lines;
  for (const std::vector<LineFigures>& file : table) {
    for (const LineFigures& line : file) {
      if (options.selects(line.function)) lines.push_back(&line);
    }
  }
  const SortKey key = options.sort.value_or(SortKey::kTotal);
  const auto rank = [&](const LineFigures& line) {
    const uint64_t ns =
        key == SortKey::kSelf ? line.ownNs(options.clock) : line.inclusiveNs(options.clock);
    return std::tuple(line.ran(), key == SortKey::kCalls ? 0 : ns, line.count.value, ~line.at.file,
                      ~line.at.line);
  };
  std::ranges::partial_sort(
      lines, lines.begin() + std::min(top, lines.size()),
      [&](const LineFigures* a, const LineFigures* b) { return rank(*a) > rank(*b); });
  return lines;
}

}  // namespace pathprof
