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
    // Unoptimised code gives each phi a place of its own in the stack frame, so the frame would
    // grow with the number of branches. There the number is kept in one variable.
    Function& function = *graph_.block(0).getParent();
    if (unit_.description().optimization() == "O0" || function.hasOptNone()) {
      IRBuilder<> builder(&function.getEntryBlock().front());
      memory_ = builder.CreateAlloca(builder.getInt64Ty(), nullptr, "path");
    }
    for (const uint32_t block : numbering_.order) {
      const std::optional<uint64_t> start = numbering_.starts[block];
      numbers_[block] = start ? PathNumber{nullptr, *start, *start} : join(block);
    }
    for (uint32_t block = 0; block < flow_.blocks.size(); block++) {
      if (flow_.blocks[block].out.empty()) count(numbers_[block], graph_.placeAtExit(block));
      if (numbering_.starts[block]) endPathsInto(block);
    }
    if (memory_ != nullptr && memory_->use_empty()) memory_->eraseFromParent();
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

  bool allCarryCode(ArrayRef<uint32_t> edges) const {
    return all_of(edges, [&](uint32_t edge) { return flow_.edges[edge].carries_code; });
  }

  Value* read(IRBuilderBase& builder, const PathNumber& number) const {
    const bool is_in_memory = memory_ != nullptr && number.variable != nullptr;
    return is_in_memory ? builder.CreateLoad(builder.getInt64Ty(), memory_) : number.variable;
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

    const bool stores_on_edges = memory_ != nullptr && allCarryCode(edges);
    DenseMap<BasicBlock*, Value*> incoming;
    for (const uint32_t edge : edges) {
      const PathNumber number = after(edge);
      joined.greatest = std::max(joined.greatest, number.greatest);
      // An addition before a switch would run whichever case is taken, so it goes on the case's
      // edge.
      Instruction* place = &graph_.block(flow_.edges[edge].from).back();
      const bool adds = number.variable != nullptr && number.constant != joined.constant;
      if (stores_on_edges || (adds && isa<SwitchInst>(place))) place = graph_.placeOn(edge);
      IRBuilder<> builder(place);
      incoming[place->getParent()] =
          plus(builder, read(builder, number), number.constant - joined.constant);
      if (stores_on_edges) builder.CreateStore(incoming[place->getParent()], memory_);
    }
    joined.variable = memory_;
    if (stores_on_edges) return joined;
    BasicBlock& target = graph_.block(block);
    IRBuilder<> builder(&target, target.begin());
    PHINode* phi = builder.CreatePHI(builder.getInt64Ty(), edges.size(), "path");
    for (BasicBlock* from : predecessors(&target)) {
      Value* value = incoming.lookup(from);
      phi->addIncoming(value != nullptr ? value : builder.getInt64(0), from);
    }
    if (memory_ == nullptr) return joined.variable = phi, joined;
    builder.SetInsertPoint(&target, target.getFirstInsertionPt());
    last_store_ = builder.CreateStore(phi, memory_);
    return joined;
  }

  void endPathsInto(uint32_t block) {
    const std::vector<uint32_t>& edges = flow_.blocks[block].in;
    if (allCarryCode(edges)) {
      for (const uint32_t edge : edges) count(after(edge), graph_.placeOn(edge));
    } else {
      const PathNumber number = join(block);
      const bool was_stored =
          last_store_ != nullptr && last_store_->getParent() == &graph_.block(block);
      count(number,
            was_stored ? last_store_->getNextNode() : &*graph_.block(block).getFirstInsertionPt());
    }
  }

  void count(const PathNumber& number, Instruction* before) {
    IRBuilder<> builder(before);
    const proto::Graph& description = graph_.description();
    if (number.greatest < description.array_paths()) {
      Value* counter =
          plus(builder, read(builder, number), number.constant + description.array_counter());
      setCounterRange(*addMarker(builder, Marker::kCount, counter, builder.getInt64(1)),
                      {description.array_counter(), description.array_paths()});
    } else {
      addMarker(builder, Marker::kPath, tableOperand(builder, table_),
                plus(builder, read(builder, number), number.constant + 1));
    }
  }

  Unit& unit_;
  FunctionGraph& graph_;
  const FlowGraph& flow_;
  const PathNumbering numbering_;
  std::vector<PathNumber> numbers_;  // On entry to each block.
  abi::KeyedTable table_ = {};
  AllocaInst* memory_ = nullptr;
  StoreInst* last_store_ = nullptr;  // Of a phi, to `memory_`.
};

}  // namespace

void addPathCounters(Unit& unit, FunctionGraph& graph) { PathCounters(unit, graph).run(); }

}  // namespace pathprof
