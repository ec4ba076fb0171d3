// A control-flow graph with nothing of the compiler in it.
#pragma once

#include <cstdint>
#include <vector>

namespace pathprof {

// Block 0 is the entry: no edge leads to it, and it reaches every other block. A block with no
// edges leaves the function. Several edges may join the same two blocks.
struct FlowGraph {
  struct Edge {
    uint32_t from = 0;
    uint32_t to = 0;
    uint64_t weight = 0;  // How often it is expected to run.
    bool carries_code = true;
  };

  struct Block {
    std::vector<uint32_t> out;  // Indices into `edges`.
    std::vector<uint32_t> in;
    bool restarts = false;  // Control can arrive by no edge, as after setjmp.
    bool leaks = false;     // Control can leave by no edge, and the counts must show how often.
  };

  void addEdge(const Edge& edge) {
    blocks[edge.from].out.push_back(edges.size());
    blocks[edge.to].in.push_back(edges.size());
    edges.push_back(edge);
  }

  std::vector<Block> blocks;
  std::vector<Edge> edges;
};

}  // namespace pathprof
