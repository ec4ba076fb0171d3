// Every path has a number of its own, every number has a path, and a number decodes to its path.
#include "pass/graph/path_numbering.h"

#include <algorithm>
#include <numeric>

#include <gmock/gmock.h>

#include "test/unit/pass/graph/random_graph.h"

namespace pathprof {
namespace {

using testing::ElementsAre;

struct Path {
  uint32_t start = 0;
  std::vector<uint32_t> edges;

  bool operator==(const Path&) const = default;
};

class Numbered {
 public:
  explicit Numbered(const FlowGraph& graph, uint64_t max_paths = uint64_t{1} << 63)
      : graph_(graph), numbering_(numberPaths(graph, max_paths)) {}

  const PathNumbering* operator->() const { return &numbering_; }
  bool isStart(uint32_t block) const { return numbering_.starts[block].has_value(); }
  size_t startCount() const {
    return std::ranges::count_if(numbering_.starts, [](auto start) { return start.has_value(); });
  }

  uint64_t numberOf(const Path& path) const {
    uint64_t number = *numbering_.starts[path.start];
    for (const uint32_t edge : path.edges) number += numbering_.values[edge];
    return number;
  }

  // As the reader does it: at each step, the largest value that fits what is left.
  Path decode(uint64_t number) const {
    Path path;
    for (uint32_t block = 0; block < graph_.blocks.size(); block++) {
      if (isStart(block) && number - *numbering_.starts[block] < numbering_.paths_from[block]) {
        path.start = block;
      }
    }
    number -= *numbering_.starts[path.start];
    while (!choices(path).empty()) {
      const uint32_t edge = std::ranges::max(choices(path), {}, [&](uint32_t each) {
        return std::pair(numbering_.values[each] <= number, numbering_.values[each]);
      });
      number -= numbering_.values[edge];
      path.edges.push_back(edge);
    }
    return path;
  }

  std::vector<Path> allPaths() const {
    std::vector<Path> pending, whole;
    for (uint32_t block = 0; block < graph_.blocks.size(); block++) {
      if (isStart(block)) pending.push_back({block, {}});
    }
    while (!pending.empty()) {
      const Path path = pending.back();
      pending.pop_back();
      if (choices(path).empty()) whole.push_back(path);
      for (const uint32_t edge : choices(path)) pending.emplace_back(path).edges.push_back(edge);
    }
    return whole;
  }

  Path randomPath(Dice& dice) const {
    Path path;
    do {
      path.start = dice() % graph_.blocks.size();
    } while (!isStart(path.start));
    while (!choices(path).empty())
      path.edges.push_back(choices(path)[dice() % choices(path).size()]);
    return path;
  }

 private:
  // The edges by which a path can go on. One that is longer than the graph has met an uncut cycle.
  const std::vector<uint32_t>& choices(const Path& path) const {
    if (path.edges.empty()) return graph_.blocks[path.start].out;
    EXPECT_LE(path.edges.size(), graph_.blocks.size());
    const uint32_t last = graph_.edges[path.edges.back()].to;
    const bool ends = isStart(last) || path.edges.size() > graph_.blocks.size();
    return ends ? none_ : graph_.blocks[last].out;
  }

  FlowGraph graph_;
  PathNumbering numbering_;
  std::vector<uint32_t> none_;
};

void expectOneNumberForEachPath(const Numbered& numbered) {
  std::vector<uint64_t> numbers;
  for (const Path& path : numbered.allPaths()) {
    numbers.push_back(numbered.numberOf(path));
    ASSERT_EQ(numbered.decode(numbers.back()), path);
  }
  std::ranges::sort(numbers);
  ASSERT_EQ(numbers.size(), numbered->paths);
  for (size_t i = 0; i < numbers.size(); i++) ASSERT_EQ(numbers[i], i);
}

// Whether a cycle has a second way in. Merging each block that has one predecessor into that leaves
// a single block of any other graph (Hecht and Ullman, 1972).
bool isIrreducible(const FlowGraph& graph) {
  std::vector<uint32_t> merged_into(graph.blocks.size());
  std::iota(merged_into.begin(), merged_into.end(), 0);
  for (size_t round = 0; round < graph.blocks.size(); round++) {
    for (uint32_t block = 1; block < graph.blocks.size(); block++) {
      std::vector<uint32_t> before;
      for (const FlowGraph::Edge& edge : graph.edges) {
        const uint32_t from = merged_into[edge.from];
        if (merged_into[edge.to] == block && from != block) before.push_back(from);
      }
      if (before.empty() || std::ranges::min(before) != std::ranges::max(before)) continue;
      std::ranges::replace(merged_into, block, before[0]);
    }
  }
  return std::ranges::max(merged_into) != 0;
}

bool hasMultipleEdges(const FlowGraph& graph) {
  return std::ranges::any_of(graph.edges, [&](const FlowGraph::Edge& edge) {
    return std::ranges::count_if(graph.edges, [&](const FlowGraph::Edge& other) {
             return other.from == edge.from && other.to == edge.to;
           }) > 1;
  });
}

TEST(PathNumbering, NumbersTheExampleInItsHeader) {
  const Numbered numbered(graphOf(5, {{0, 1}, {0, 2}, {1, 3}, {2, 3}, {3, 3}, {3, 4}}));
  EXPECT_EQ(numbered->paths, 4);
  EXPECT_THAT(numbered->values, ElementsAre(0, 1, 0, 0, 0, 1));
  EXPECT_THAT(numbered->starts, ElementsAre(0, std::nullopt, std::nullopt, 2, std::nullopt));
}

TEST(PathNumbering, RandomGraphsHaveUniqueNumbersThatDecode) {
  int irreducible = 0, multiple = 0;
  for (uint64_t seed = 0; seed < 3000 && !HasFailure(); seed++) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    const FlowGraph graph = randomGraph(dice, 14);
    irreducible += isIrreducible(graph) ? 1 : 0;
    multiple += hasMultipleEdges(graph) ? 1 : 0;
    expectOneNumberForEachPath(Numbered(graph));
  }
  EXPECT_GT(irreducible, 300);
  EXPECT_GT(multiple, 300);
}

TEST(PathNumbering, OrderPutsEachBlockBeforeThoseThatItsPathsReach) {
  for (uint64_t seed = 0; seed < 500; seed++) {
    Dice dice(seed);
    const FlowGraph graph = randomGraph(dice, 30);
    const Numbered numbered(graph);
    const std::vector<uint32_t>& order = numbered->order;
    ASSERT_EQ(order.size(), graph.blocks.size()) << seed;
    for (const FlowGraph::Edge& edge : graph.edges) {
      ASSERT_TRUE(numbered.isStart(edge.to) ||
                  std::ranges::find(order, edge.from) < std::ranges::find(order, edge.to))
          << seed;
      ASSERT_TRUE(numbered.isStart(edge.to) || !graph.blocks[edge.to].restarts) << seed;
    }
  }
}

TEST(PathNumbering, SplitPathsKeepWithinTheLimitAndDecode) {
  int split = 0;
  for (uint64_t seed = 0; seed < 500; seed++) {
    Dice dice(seed);
    FlowGraph graph = ladder(10 + dice() % 90);
    const auto any_block = [&] { return static_cast<uint32_t>(dice() % graph.blocks.size()); };
    for (int more = 0; more < 3; more++) graph.addEdge({any_block(), std::max(any_block(), 1U)});
    const uint64_t size = graph.blocks.size() + graph.edges.size();
    const uint64_t limit = size * size << dice() % 8;
    const Numbered numbered(graph, limit);
    split += numbered.startCount() > Numbered(graph).startCount() ? 1 : 0;
    ASSERT_LE(numbered->paths, limit) << seed;
    for (int i = 0; i < 50; i++) {
      const Path path = numbered.randomPath(dice);
      ASSERT_LT(numbered.numberOf(path), numbered->paths) << seed;
      ASSERT_EQ(numbered.decode(numbered.numberOf(path)), path) << seed;
    }
  }
  EXPECT_GT(split, 100);
}

TEST(PathNumbering, PathsStayWholeUpTo63Bits) {
  EXPECT_EQ(Numbered(ladder(63))->paths, uint64_t{1} << 63);
  Dice dice(63);  // NOLINT(bugprone-random-generator-seed)
  for (const uint32_t branches : {64, 70, 1000}) {
    const Numbered numbered(ladder(branches));
    EXPECT_LE(numbered.startCount(), branches / 50 + 1);
    for (int i = 0; i < 200; i++) {
      const Path path = numbered.randomPath(dice);
      ASSERT_EQ(numbered.decode(numbered.numberOf(path)), path) << branches;
    }
  }
}

TEST(PathNumbering, TheLikeliestEdgeCostsNothing) {
  FlowGraph graph = graphOf(4, {{0, 1}, {0, 2}, {0, 3}});
  graph.edges[1].weight = 9;
  EXPECT_EQ(numberPaths(graph).values[1], 0);
}

TEST(PathNumbering, ADeepGraphNeedsNoDeepStack) {
  FlowGraph graph;
  graph.blocks.resize(300000);
  for (uint32_t to = 1; to < graph.blocks.size(); to++) graph.addEdge({to - 1, to});
  EXPECT_EQ(numberPaths(graph).paths, 1);
}

}  // namespace
}  // namespace pathprof
