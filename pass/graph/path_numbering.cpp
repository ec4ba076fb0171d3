#include "pass/graph/path_numbering.h"

#include <algorithm>
#include <utility>

namespace pathprof {
namespace {

// Returns the blocks in post-order, and marks the targets of back edges.
std::vector<uint32_t> searchDepthFirst(const FlowGraph& graph, std::vector<bool>& is_start) {
  enum class Visit : uint8_t { kNew, kOpen, kDone };
  std::vector<Visit> visits(graph.blocks.size(), Visit::kNew);
  std::vector<uint32_t> post_order;
  std::vector<std::pair<uint32_t, size_t>> stack = {{0, 0}};
  visits[0] = Visit::kOpen;
  while (!stack.empty()) {
    auto& [block, next] = stack.back();
    if (next == graph.blocks[block].out.size()) {
      visits[block] = Visit::kDone;
      post_order.push_back(block);
      stack.pop_back();
      continue;
    }
    const uint32_t to = graph.edges[graph.blocks[block].out[next++]].to;
    if (visits[to] == Visit::kOpen) is_start[to] = true;
    if (visits[to] == Visit::kNew) {
      visits[to] = Visit::kOpen;
      stack.emplace_back(to, 0);
    }
  }
  return post_order;
}

// A block from which more than `limit` paths go on becomes a start, and so counts as one path for
// the blocks before it. Returns whether the total stayed within `max_paths`.
bool assignValues(const FlowGraph& graph, const std::vector<uint32_t>& post_order, uint64_t limit,
                  uint64_t max_paths, std::vector<bool>& is_start, PathNumbering& numbering) {
  numbering.paths = 0;
  for (const uint32_t block : post_order) {
    // The likeliest edge is first, so hot paths have neighbouring counters.
    std::vector<uint32_t> edges = graph.blocks[block].out;
    std::ranges::stable_sort(edges, std::greater(),
                             [&](uint32_t edge) { return graph.edges[edge].weight; });
    uint64_t paths = edges.empty() ? 1 : 0;
    for (const uint32_t edge : edges) {
      const uint32_t to = graph.edges[edge].to;
      const uint64_t more = is_start[to] ? 1 : numbering.paths_from[to];
      if (more > max_paths - paths) return false;
      numbering.values[edge] = paths;
      paths += more;
    }
    numbering.paths_from[block] = paths;
    if (paths > limit) is_start[block] = true;
    if (!is_start[block]) continue;
    if (paths > max_paths - numbering.paths) return false;
    numbering.paths += paths;
  }
  return true;
}

}  // namespace

PathNumbering numberPaths(const FlowGraph& graph, uint64_t max_paths) {
  const size_t size = graph.blocks.size();
  std::vector<bool> must_start(size);
  for (size_t block = 0; block < size; block++) {
    must_start[block] = block == 0 || graph.blocks[block].restarts;
  }
  const std::vector<uint32_t> post_order = searchDepthFirst(graph, must_start);

  PathNumbering numbering;
  numbering.paths_from.resize(size);
  numbering.values.resize(graph.edges.size());
  std::vector<bool> is_start = must_start;
  if (!assignValues(graph, post_order, max_paths, max_paths, is_start, numbering)) {
    // No block then has more paths than `limit` for each of its edges, so the total fits.
    const uint64_t limit = max_paths / (size + graph.edges.size());
    is_start = must_start;
    assignValues(graph, post_order, limit, max_paths, is_start, numbering);
  }
  numbering.order.assign(post_order.rbegin(), post_order.rend());

  std::vector<uint32_t> starts;
  std::ranges::copy_if(numbering.order, std::back_inserter(starts),
                       [&](uint32_t block) { return is_start[block]; });
  std::ranges::stable_sort(starts, {}, [&](uint32_t block) { return numbering.paths_from[block]; });
  numbering.starts.resize(size);
  uint64_t next = 0;
  for (const uint32_t block : starts) {
    numbering.starts[block] = next;
    next += numbering.paths_from[block];
  }
  return numbering;
}

}  // namespace pathprof
