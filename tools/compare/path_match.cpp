// A path is known by its decisions: at which branches it went which way. An edit moves lines, so
// the two builds' branches are first aligned as diff aligns lines, by their columns and their
// distances from the function's head:
//
//   before   3:7  5:9       8:7          (line from the head : column)
//   after    3:7  5:9  6:5  9:7          6:5 is new, and 8:7 has become 9:7
//
// Decisions at a branch that only one build has are then left out, so a new check that always
// passes changes no path. A two-way branch's outcomes are told apart by which leads further up the
// source, which holds even if the compiler has inverted the condition.
#include "tools/compare/path_match.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include <absl/container/flat_hash_map.h>
#include <absl/strings/str_cat.h>

#include "tools/compare/path_describer.h"
#include "tools/model/flow_graph.h"

namespace pathprof {
namespace {

// Past this many pairs of branches, only those that have not moved are aligned.
constexpr size_t kMaxAlignmentCells = size_t{1} << 22;

struct BranchSite {
  std::string file;  // Without its folder, and empty for the function's own.
  int64_t line = 0;  // Without lines, the index of the block.
  uint32_t column = 0;
  bool is_switch = false;

  auto operator<=>(const BranchSite&) const = default;
};

// One build's side of a function.
struct SideOfMatch {
  const Profile& profile;
  const Function& function;
  std::vector<FlowGraph> graphs = {};
  std::vector<BranchSite> sites = {};  // Sorted.
  std::vector<uint32_t> aligned = {};  // For each site, a number that both sides share, or kNone.

  bool hasLines() const { return function.definition.known(); }

  std::optional<BranchSite> siteOf(const FlowGraph& graph, uint32_t index) const {
    const FlowBlock& block = graph.blocks[index];
    if (block.edges.size() < 2) return std::nullopt;
    const bool is_switch = block.edges[0].kind == FlowEdge::Kind::kCase ||
                           block.edges[0].kind == FlowEdge::Kind::kDefault;
    if (!hasLines()) return BranchSite{"", index, 0, is_switch};
    if (!block.branch.known()) return std::nullopt;
    if (block.branch.file != function.definition.file) {
      return BranchSite{fileName(profile, block.branch.file), block.branch.line,
                        block.branch_column, is_switch};
    }
    return BranchSite{"", int64_t{block.branch.line} - function.definition.line,
                      block.branch_column, is_switch};
  }

  void findSites() {
    for (const Variant& variant : function.variants) {
      const FlowGraph& graph = graphs.emplace_back(flowGraph(profile, variant));
      for (uint32_t block = 0; block < graph.blocks.size(); ++block) {
        if (std::optional<BranchSite> site = siteOf(graph, block))
          sites.push_back(*std::move(site));
      }
    }
    std::sort(sites.begin(), sites.end());
    sites.erase(std::unique(sites.begin(), sites.end()), sites.end());
    aligned.assign(sites.size(), kNone);
  }

  uint32_t alignedSite(const FlowGraph& graph, uint32_t block) const {
    const std::optional<BranchSite> site = siteOf(graph, block);
    if (!site) return kNone;
    return aligned[std::lower_bound(sites.begin(), sites.end(), *site) - sites.begin()];
  }
};

// 0 if they cannot be one branch.
uint32_t likeness(const BranchSite& a, const BranchSite& b) {
  if (a.file != b.file || a.is_switch != b.is_switch) return 0;
  return (a.column == b.column ? 4 : 0) + (a.line == b.line ? 1 : 0);
}

void alignUnmoved(SideOfMatch& before, SideOfMatch& after) {
  for (uint32_t i = 0; i < before.sites.size(); ++i) {
    const auto found = std::lower_bound(after.sites.begin(), after.sites.end(), before.sites[i]);
    if (found == after.sites.end() || *found != before.sites[i]) continue;
    before.aligned[i] = after.aligned[found - after.sites.begin()] = i;
  }
}

// Finds the common subsequence with the greatest likeness.
void align(SideOfMatch& before, SideOfMatch& after) {
  const size_t rows = before.sites.size();
  const size_t columns = after.sites.size();
  if (before.sites == after.sites || rows * columns > kMaxAlignmentCells) {
    alignUnmoved(before, after);
    return;
  }
  std::vector<uint32_t> table((rows + 1) * (columns + 1));
  const auto best = [&](size_t i, size_t j) -> uint32_t& { return table[i * (columns + 1) + j]; };
  for (size_t i = rows; i-- > 0;) {
    for (size_t j = columns; j-- > 0;) {
      best(i, j) = std::max({best(i + 1, j), best(i, j + 1),
                             best(i + 1, j + 1) + likeness(before.sites[i], after.sites[j])});
    }
  }
  for (size_t i = 0, j = 0; i < rows && j < columns;) {
    const uint32_t score = likeness(before.sites[i], after.sites[j]);
    if (score > 0 && best(i, j) == best(i + 1, j + 1) + score) {
      before.aligned[i] = after.aligned[j] = i;
      ++i, ++j;
    } else if (best(i, j) == best(i + 1, j)) {
      ++i;
    } else {
      ++j;
    }
  }
}

// What tells an edge from its block's others in any build.
std::string outcomeOf(const FlowBlock& block, uint32_t index) {
  const FlowEdge& edge = block.edges[index];
  if (edge.kind == FlowEdge::Kind::kDefault) return "default";
  if (edge.kind != FlowEdge::Kind::kJump) return edge.label();
  const auto place = [&](uint32_t i) {
    const SourceLine target = block.edges[i].target;
    return std::tuple(target.file != block.branch.file, target.line, i);
  };
  uint32_t rank = 0;
  for (uint32_t i = 0; i < block.edges.size(); ++i) {
    if (block.edges[i].kind == FlowEdge::Kind::kJump && place(i) < place(index)) ++rank;
  }
  return absl::StrCat(rank);
}

// Gathers both builds' paths by their signatures. A signature has a code of a byte or two for each
// decision at an aligned branch, and the two builds share the codes.
class PathTally {
 public:
  explicit PathTally(std::vector<PathChange>& changes) : changes_(changes) {}

  // Adds to the side's unscaled counts, and returns their total.
  double add(const SideOfMatch& side, bool is_old) {
    double total = 0;
    for (uint32_t i = 0; i < side.graphs.size(); ++i) {
      const Variant& variant = side.function.variants[i];
      const Codes codes = codesOf(side, side.graphs[i]);
      const PathDecoder decoder(side.profile.graph(variant));
      for (const PathCount& path : variant.counts.paths) {
        decoder.decode(path.number, steps_);
        const auto [entry, is_new] = index_.try_emplace(signatureOf(codes), changes_.size());
        if (is_new) changes_.push_back({.example = {is_old, i, path.number}, .count = {0, 0}});
        Change& count = changes_[entry->second].count;
        *(is_old ? count.before : count.after) += static_cast<double>(path.count);
        total += static_cast<double>(path.count);
      }
    }
    return total;
  }

 private:
  using Codes = std::vector<std::vector<uint32_t>>;  // By block and edge. None if not aligned.

  Codes codesOf(const SideOfMatch& side, const FlowGraph& graph) {
    Codes codes(graph.blocks.size());
    for (uint32_t block = 0; block < graph.blocks.size(); ++block) {
      const uint32_t site = side.alignedSite(graph, block);
      for (uint32_t edge = 0; site != kNone && edge < graph.blocks[block].edges.size(); ++edge) {
        const std::pair decision(site, outcomeOf(graph.blocks[block], edge));
        codes[block].push_back(code_of_.try_emplace(decision, code_of_.size()).first->second);
      }
    }
    return codes;
  }

  // Of `steps_`: how they begin and end, and then their codes as varints.
  const std::string& signatureOf(const Codes& codes) {
    signature_ = {steps_.front().block == 0 ? 'e' : 'l', steps_.back().edge == kNone ? 'r' : 'l'};
    for (const PathStep& step : steps_) {
      if (codes[step.block].empty()) continue;
      uint32_t code = codes[step.block][step.edge];
      for (; code >= 0x80; code >>= 7) signature_ += static_cast<char>(code | 0x80);
      signature_ += static_cast<char>(code);
    }
    return signature_;
  }

  std::vector<PathChange>& changes_;
  absl::flat_hash_map<std::pair<uint32_t, std::string>, uint32_t> code_of_;  // By site and outcome.
  absl::flat_hash_map<std::string, size_t> index_;  // In `changes_`, by signature.
  std::vector<PathStep> steps_;                     // These two are kept for their capacity.
  std::string signature_;
};

bool ranPaths(const Function& function) {
  return std::ranges::any_of(function.variants,
                             [](const Variant& variant) { return !variant.counts.paths.empty(); });
}

}  // namespace

void comparePaths(const Profile& before, const Profile& after, const Comparison& scales,
                  FunctionChange& change) {
  if (change.before == kNone || change.after == kNone) return;
  SideOfMatch older{before, before.functions[change.before]};
  SideOfMatch newer{after, after.functions[change.after]};
  if (!ranPaths(older.function) || !ranPaths(newer.function)) return;
  older.findSites();
  newer.findSites();
  if (!(older.hasLines() && newer.hasLines()) && older.sites != newer.sites) return;
  align(older, newer);

  // The newer goes first, so that it gives the examples.
  PathTally tally(change.paths);
  const double new_total = tally.add(newer, /*is_old=*/false);
  const double old_total = tally.add(older, /*is_old=*/true);
  if (old_total == 0 || new_total == 0) return change.paths.clear();
  double moved = 0;
  for (PathChange& path : change.paths) {
    path.share_before = *path.count.before / old_total;
    path.share_after = *path.count.after / new_total;
    *path.count.before *= scales.scale_before;
    *path.count.after *= scales.scale_after;
    moved += std::abs(path.share_after - path.share_before);
  }
  change.path_shift = moved / 2;
  std::ranges::sort(change.paths, {}, [](const PathChange& path) {
    return std::tuple(-std::abs(path.share_after - path.share_before), -path.share_after,
                      path.example);
  });
}

}  // namespace pathprof
