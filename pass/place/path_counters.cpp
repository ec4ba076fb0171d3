// Adding each edge's value to a register, as the textbook does, would put work on the hot way
// through a function. Here the number of the path so far is an SSA value plus a constant that is
// known at compile time. Along an edge only the constant changes, at no cost. Where edges join, one
// keeps its constant (the likeliest that has a variable) and the others add the difference:
//
//     A -> B  0,  B -> D  0         D:  path = phi(B: 0, C: 1)
//     A -> C  1,  C -> D  0             count(first counter + path)
//
// At the start of each block, variable + constant is the sum of the values of the edges taken since
// the path began, plus its start's number.
#include "pass/place/path_counters.h"

#include <algorithm>
#include <bit>

#include <llvm/IR/CFG.h>

#include "pass/graph/path_numbering.h"
#include "pass/ir/markers.h"

namespace pathprof {

using namespace llvm;

namespace {

// Untouched counters cost no memory, but they are scanned when the profile is written.
constexpr uint64_t kMaxArrayPaths = 4096;

// A keyed table has a few entries for each block, within these bounds.
constexpr int kFewestTableBits = 8;
constexpr int kMostTableBits = 12;

struct PathNumber {
  Value* variable = nullptr;  // Null is 0.
  uint64_t constant = 0;
  uint64_t greatest = 0;  // That it can be here.
};

class PathCounters {
 public:
  PathCounters(Unit& unit, FunctionGraph& graph)
      : unit_(unit),
        graph_(graph),
        flow_(graph.flow()),
        numbering_(numberPaths(flow_)),
        numbers_(flow_.blocks.size()) {}

  void run() {
    describe();
    for (const uint32_t block : numbering_.order) {
      const std::optional<uint64_t> start = numbering_.starts[block];
      numbers_[block] = start ? PathNumber{nullptr, *start, *start} : join(block);
    }
    for (uint32_t block = 0; block < flow_.blocks.size(); block++) {
      if (flow_.blocks[block].out.empty()) count(numbers_[block], graph_.placeAtExit(block));
      if (numbering_.starts[block]) endPathsInto(block);
    }
  }

 private:
  void describe() {
    uint64_t array_paths = 0;
    for (uint32_t block = 0; block < flow_.blocks.size(); block++) {
      const std::optional<uint64_t> start = numbering_.starts[block];
      if (!start) continue;
      graph_.described(block).set_start(*start);
      const uint64_t end = *start + numbering_.paths_from[block];
      if (end <= kMaxArrayPaths) array_paths = std::max(array_paths, end);
    }
    for (uint32_t edge = 0; edge < flow_.edges.size(); edge++) {
      graph_.describedEdge(edge).set_value(numbering_.values[edge]);
    }
    proto::Graph& description = graph_.description();
    description.set_paths(numbering_.paths);
    description.set_array_paths(array_paths);
    description.set_array_counter(unit_.addCounters(array_paths));
    if (array_paths < numbering_.paths) {
      const int bits = std::bit_width(2 * flow_.blocks.size());
      table_ = unit_.addTable(std::clamp(bits, kFewestTableBits, kMostTableBits),
                              /*holds_targets=*/false);
      description.set_table(table_.first_entry);
    }
  }

  PathNumber after(uint32_t edge) const {
    const PathNumber& before = numbers_[flow_.edges[edge].from];
    const uint64_t value = numbering_.values[edge];
    return {before.variable, before.constant + value, before.greatest + value};
  }

  PathNumber join(uint32_t block) {
    const std::vector<uint32_t>& edges = flow_.blocks[block].in;
    if (edges.size() == 1) return after(edges[0]);
    const auto weight = [&](uint32_t edge) {
      return after(edge).variable != nullptr ? flow_.edges[edge].weight + 1 : 0;
    };
    PathNumber joined = {nullptr, after(*std::ranges::max_element(edges, {}, weight)).constant, 0};

    DenseMap<BasicBlock*, Value*> incoming;
    for (const uint32_t edge : edges) {
      const PathNumber number = after(edge);
      joined.greatest = std::max(joined.greatest, number.greatest);
      // An addition before a switch would run whichever case is taken, so it goes on the case's
      // edge.
      Instruction* place = &graph_.block(flow_.edges[edge].from).back();
      const bool adds = number.variable != nullptr && number.constant != joined.constant;
      if (adds && isa<SwitchInst>(place)) place = graph_.placeOn(edge);
      IRBuilder<> builder(place);
      incoming[place->getParent()] =
          plus(builder, number.variable, number.constant - joined.constant);
    }
    BasicBlock& target = graph_.block(block);
    IRBuilder<> builder(&target, target.begin());
    PHINode* phi = builder.CreatePHI(builder.getInt64Ty(), edges.size(), "path");
    for (BasicBlock* from : predecessors(&target)) {
      Value* value = incoming.lookup(from);
      phi->addIncoming(value != nullptr ? value : builder.getInt64(0), from);
    }
    joined.variable = phi;
    return joined;
  }

  void endPathsInto(uint32_t block) {
    const std::vector<uint32_t>& edges = flow_.blocks[block].in;
    if (all_of(edges, [&](uint32_t edge) { return flow_.edges[edge].carries_code; })) {
      for (const uint32_t edge : edges) count(after(edge), graph_.placeOn(edge));
    } else {
      const PathNumber number = join(block);
      count(number, &*graph_.block(block).getFirstInsertionPt());
    }
  }

  void count(const PathNumber& number, Instruction* before) {
    IRBuilder<> builder(before);
    const proto::Graph& description = graph_.description();
    if (number.greatest < description.array_paths()) {
      Value* counter =
          plus(builder, number.variable, number.constant + description.array_counter());
      addMarker(builder, Marker::kCount, counter, builder.getInt64(1));
    } else {
      addMarker(builder, Marker::kPath, tableOperand(builder, table_),
                plus(builder, number.variable, number.constant + 1));
    }
  }

  Unit& unit_;
  FunctionGraph& graph_;
  const FlowGraph& flow_;
  const PathNumbering numbering_;
  std::vector<PathNumber> numbers_;  // On entry to each block.
  abi::KeyedTable table_ = {};
};

}  // namespace

void addPathCounters(Unit& unit, FunctionGraph& graph) { PathCounters(unit, graph).run(); }

}  // namespace pathprof
