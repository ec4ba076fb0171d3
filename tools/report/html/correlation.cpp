// Counts each pair of ways through each pair of branches, and ranks the pairs by chi-squared.
#include "tools/report/html/correlation.h"

#include <algorithm>
#include <functional>
#include <map>
#include <tuple>
#include <utility>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

namespace pathprof {
namespace {

constexpr size_t kMostBranches = 32;  // The work for a path is quadratic in this.
constexpr double kLeastDifference = 0.25;
constexpr double kLeastChiSquared = 10.83;  // Chance gives this once in a thousand.
constexpr double kLeastShareOfRow = 0.01;   // A way taken less often is too rare to matter.

using Pair = std::pair<uint32_t, uint32_t>;
using Table = std::map<Pair, uint64_t>;  // By the edges that two branches took.

struct Scored {
  Correlation correlation;
  double chi_squared = 0;
};

// The branches that most often left their usual way.
absl::flat_hash_set<uint32_t> mostVariedBranches(std::span<const Path> paths) {
  absl::flat_hash_map<uint32_t, absl::flat_hash_map<uint32_t, double>> ways;
  for (const Path& path : paths) {
    for (const PathStep& step : path.steps) ways[step.block][step.edge] += path.count;
  }
  std::vector<std::pair<double, uint32_t>> varied;
  for (const auto& [block, counts] : ways) {
    double total = 0;
    double usual = 0;
    for (const auto& [edge, count] : counts) {
      total += count;
      usual = std::max(usual, count);
    }
    if (counts.size() > 1) varied.emplace_back(total - usual, block);
  }
  std::ranges::sort(varied, std::greater());
  varied.resize(std::min(varied.size(), kMostBranches));
  absl::flat_hash_set<uint32_t> blocks;
  for (const auto& [count, block] : varied) blocks.insert(block);
  return blocks;
}

std::map<Pair, Table> tablesByBlocks(std::span<const Path> paths) {
  const absl::flat_hash_set<uint32_t> branches = mostVariedBranches(paths);
  std::map<Pair, Table> tables;
  std::vector<PathStep> earlier;
  for (const Path& path : paths) {
    earlier.clear();
    for (const PathStep& second : path.steps) {
      if (!branches.contains(second.block)) continue;
      for (const PathStep& first : earlier) {
        uint64_t& cell = tables[{first.block, second.block}][{first.edge, second.edge}];
        addTo(cell, path.count);
      }
      earlier.push_back(second);
    }
  }
  return tables;
}

// 0 for a pair that is not worth reporting.
double chiSquared(const Correlation& pair) {
  const double with = pair.with_first;
  const double without = pair.without_first;
  const double total = with + without;
  if (std::min(with, without) <= kLeastShareOfRow * total) return 0;
  const double difference = pair.both / with - pair.second_alone / without;
  if (difference < kLeastDifference) return 0;
  const double second = static_cast<double>(pair.both) + pair.second_alone;
  return total * difference * difference * with * without / (second * (total - second));
}

Scored strongestOf(Pair blocks, const Table& table) {
  absl::flat_hash_map<uint32_t, uint64_t> rows;
  absl::flat_hash_map<uint32_t, uint64_t> columns;
  uint64_t total = 0;
  for (const auto& [edges, count] : table) {
    addTo(rows[edges.first], count);
    addTo(columns[edges.second], count);
    addTo(total, count);
  }
  Scored best;
  for (const auto& [edges, count] : table) {
    const Correlation pair{.first = {blocks.first, edges.first},
                           .second = {blocks.second, edges.second},
                           .with_first = rows[edges.first],
                           .both = count,
                           .without_first = total - rows[edges.first],
                           .second_alone = columns[edges.second] - count};
    const double score = chiSquared(pair);
    if (score > best.chi_squared) best = {pair, score};
  }
  return best;
}

}  // namespace

std::vector<Correlation> correlatedBranches(std::span<const Path> paths, size_t limit) {
  std::vector<Scored> found;
  for (const auto& [blocks, table] : tablesByBlocks(paths)) {
    const Scored strongest = strongestOf(blocks, table);
    if (strongest.chi_squared >= kLeastChiSquared) found.push_back(strongest);
  }
  std::ranges::sort(found, {}, [](const Scored& scored) {
    const Correlation& pair = scored.correlation;
    return std::tuple(-scored.chi_squared, pair.first.block, pair.second.block);
  });
  found.resize(std::min(found.size(), limit));
  std::vector<Correlation> correlations;
  correlations.reserve(found.size());
  for (const Scored& scored : found) correlations.push_back(scored.correlation);
  return correlations;
}

}  // namespace pathprof
