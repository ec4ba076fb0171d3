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
//
// Unoptimised code gives each phi a place of its own in the stack frame, which would then grow with
// the number of branches. So there the variable is one word of memory, and the edges store to it.
//
// Before a call that is counted, the number so far picks one of that call's own counters. So a path
// that never gets to its end has been counted up to its last call.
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

// The same for the ways to one call, of which a function can have thousands.
constexpr uint64_t kMaxArrayWays = 256;

// A keyed table has a few entries for each block, within these bounds.
constexpr int kFewestTableBits = 8;
constexpr int kMostTableBits = 12;

struct PathNumber {
  Value* variable = nullptr;  // Null is 0.
  uint64_t constant = 0;
  uint64_t least = 0;  // That it can be here.
  uint64_t greatest = 0;
};

// Each call may need a key for every path.
uint64_t mostPathsWith(const CountedCalls& calls) {
  uint64_t count = 1;
  for (const auto& [block, in_block] : calls) count += in_block.size();
  return (uint64_t{1} << 63) / count;
}

class PathCounters {
 public:
  PathCounters(Unit& unit, FunctionGraph& graph, const CountedCalls& calls)
      : unit_(unit),
        graph_(graph),
        flow_(graph.flow()),
        calls_(calls),
        numbering_(numberPaths(flow_, mostPathsWith(calls))),
        numbers_(flow_.blocks.size()) {}

  std::vector<PathEnd> run() {
    describe();
    if (needsMemory()) {
      IRBuilder<> builder(&graph_.block(0).front());
      memory_ = builder.CreateAlloca(builder.getInt64Ty(), nullptr, "path");
    }
    for (const uint32_t block : numbering_.order) {
      const std::optional<uint64_t> start = numbering_.starts[block];
      numbers_[block] = start ? PathNumber{nullptr, *start, *start, *start} : join(block);
      for (const CountedCall& call : calls_.lookup(block)) countWayTo(call, numbers_[block]);
      if (memory_ != nullptr) storeForFixedEdges(block);
    }
    for (uint32_t block = 0; block < flow_.blocks.size(); block++) {
      if (flow_.blocks[block].out.empty())
        count(numbers_[block], graph_.placeAtExit(block), {block});
      if (numbering_.starts[block]) endPathsInto(block);
    }
    if (memory_ != nullptr && memory_->use_empty()) memory_->eraseFromParent();
    return std::move(ends_);
  }

 private:
  // A coroutine's memory may be destroyed by another thread as soon as it has been saved.
  bool needsMemory() const {
    const Function& function = *graph_.block(0).getParent();
    return (unit_.description().optimization() == "O0" || function.hasOptNone()) &&
           !function.isPresplitCoroutine();
  }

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
      table_ = addTable();
      description.set_table(table_.first_entry);
    }
  }

  abi::KeyedTable addTable() const {
    const int bits = std::bit_width(2 * flow_.blocks.size());
    return unit_.addTable(std::clamp(bits, kFewestTableBits, kMostTableBits),
                          /*holds_targets=*/false);
  }

  // The first of them that cannot carry code.
  std::optional<uint32_t> firstFixed(ArrayRef<uint32_t> edges) const {
    const auto* found = find_if(edges, [&](uint32_t edge) { return isFixed(edge); });
    return found != edges.end() ? std::optional(*found) : std::nullopt;
  }

  bool isFixed(uint32_t edge) const { return !flow_.edges[edge].carries_code; }

  // The number's variable plus `constant`.
  Value* variablePlus(IRBuilderBase& builder, const PathNumber& number, uint64_t constant) const {
    const bool is_in_memory = memory_ != nullptr && number.variable == memory_;
    return plus(builder,
                is_in_memory ? builder.CreateLoad(builder.getInt64Ty(), memory_) : number.variable,
                constant);
  }

  void store(const PathNumber& number, uint64_t constant, Instruction* before) const {
    IRBuilder<> builder(before);
    builder.CreateStore(variablePlus(builder, number, constant), memory_);
  }

  // The store for an edge that cannot carry it goes before the branch. It leaves that edge with a
  // constant of 0, so all the invokes of one landing pad agree, and the other edges make up for it.
  void storeForFixedEdges(uint32_t block) {
    const std::optional<uint32_t> edge = firstFixed(flow_.blocks[block].out);
    if (!edge) return;
    PathNumber& number = numbers_[block];
    store(number, after(*edge).constant, &graph_.block(block).back());
    number = {memory_, -numbering_.values[*edge], number.least, number.greatest};
  }

  PathNumber after(uint32_t edge) const {
    const PathNumber& before = numbers_[flow_.edges[edge].from];
    const uint64_t value = numbering_.values[edge];
    return {before.variable, before.constant + value, before.least + value,
            before.greatest + value};
  }

  PathNumber join(uint32_t block) {
    const std::vector<uint32_t>& edges = flow_.blocks[block].in;
    if (edges.size() == 1) return after(edges[0]);
    const auto weight = [&](uint32_t edge) {
      return after(edge).variable != nullptr ? flow_.edges[edge].weight + 1 : 0;
    };
    const std::optional<uint32_t> fixed = memory_ != nullptr ? firstFixed(edges) : std::nullopt;
    PathNumber joined = {.least = UINT64_MAX};
    joined.constant = after(fixed ? *fixed : *std::ranges::max_element(edges, {}, weight)).constant;
    for (const uint32_t edge : edges) {
      joined.least = std::min(joined.least, after(edge).least);
      joined.greatest = std::max(joined.greatest, after(edge).greatest);
    }
    const auto needs_phi = [&](uint32_t edge) {
      return isFixed(edge) && after(edge).constant != joined.constant;
    };
    joined.variable = memory_ == nullptr || any_of(edges, needs_phi)
                          ? joinInPhi(block, joined.constant)
                          : joinInMemory(block, joined.constant);
    return joined;
  }

  // These two return the variable that goes with `constant` at the start of the block.
  Value* joinInMemory(uint32_t block, uint64_t constant) {
    for (const uint32_t edge : flow_.blocks[block].in) {
      const PathNumber number = after(edge);
      if (number.variable == memory_ && number.constant == constant) continue;
      store(number, number.constant - constant, graph_.placeOn(edge));
    }
    return memory_;
  }

  Value* joinInPhi(uint32_t block, uint64_t constant) {
    DenseMap<BasicBlock*, Value*> incoming;
    for (const uint32_t edge : flow_.blocks[block].in) {
      const PathNumber number = after(edge);
      // An addition before a switch would run whichever case is taken, so it goes on the case's
      // edge.
      Instruction* place = &graph_.block(flow_.edges[edge].from).back();
      const bool adds = number.variable != nullptr && number.constant != constant;
      if (adds && isa<SwitchInst>(place)) place = graph_.placeOn(edge);
      IRBuilder<> builder(place);
      incoming[place->getParent()] = variablePlus(builder, number, number.constant - constant);
    }
    BasicBlock& target = graph_.block(block);
    IRBuilder<> builder(&target, target.begin());
    PHINode* phi = builder.CreatePHI(builder.getInt64Ty(), incoming.size(), "path");
    for (BasicBlock* from : predecessors(&target)) {
      Value* value = incoming.lookup(from);
      phi->addIncoming(value != nullptr ? value : builder.getInt64(0), from);
    }
    return phi;
  }

  void endPathsInto(uint32_t block) {
    const std::vector<uint32_t>& edges = flow_.blocks[block].in;
    if (firstFixed(edges)) {
      const PathNumber number = join(block);
      std::vector<uint32_t> sources(edges.size());
      transform(edges, sources.begin(), [&](uint32_t edge) { return flow_.edges[edge].from; });
      count(number, &*graph_.block(block).getFirstInsertionPt(), std::move(sources));
    } else {
      for (const uint32_t edge : edges)
        count(after(edge), graph_.placeOn(edge), {flow_.edges[edge].from});
    }
  }

  void count(const PathNumber& number, Instruction* before, std::vector<uint32_t> last_blocks) {
    IRBuilder<> builder(before);
    const proto::Graph& description = graph_.description();
    if (number.greatest < description.array_paths()) {
      Value* counter = variablePlus(builder, number, number.constant + description.array_counter());
      CallInst* marker = addMarker(builder, Marker::kCount, counter, builder.getInt64(1));
      setCounterRange(*marker, {description.array_counter(), description.array_paths()});
      ends_.push_back(
          {std::move(last_blocks), marker, counter, -uint64_t{description.array_counter()}});
    } else {
      Value* key = variablePlus(builder, number, number.constant + 1);
      CallInst* marker = addMarker(builder, Marker::kPath, tableOperand(builder, table_), key);
      ends_.push_back({std::move(last_blocks), marker, key, -uint64_t{1}});
    }
  }

  void countWayTo(const CountedCall& call, const PathNumber& number) {
    IRBuilder<> builder(call.instruction);
    const uint64_t ways = number.greatest - number.least + 1;
    const auto counted_from = [&](uint64_t first) {
      return variablePlus(builder, number, number.constant - number.least + first);
    };
    call.described->set_first_number(number.least);
    call.described->set_numbers(ways);
    if (ways <= kMaxArrayWays) {
      const uint32_t first = unit_.addCounters(ways);
      call.described->set_first_counter(first);
      setCounterRange(*addMarker(builder, Marker::kCount, counted_from(first), builder.getInt64(1)),
                      {first, static_cast<uint32_t>(ways)});
      return;
    }
    if (!graph_.description().has_calls_table()) {
      calls_table_ = addTable();
      graph_.description().set_calls_table(calls_table_.first_entry);
    }
    call.described->set_first_key(next_key_);
    addMarker(builder, Marker::kPath, tableOperand(builder, calls_table_), counted_from(next_key_));
    next_key_ += ways;
  }

  Unit& unit_;
  FunctionGraph& graph_;
  const FlowGraph& flow_;
  const CountedCalls& calls_;
  const PathNumbering numbering_;
  std::vector<PathNumber> numbers_;  // At the end of each block.
  std::vector<PathEnd> ends_;
  abi::KeyedTable table_ = {};
  abi::KeyedTable calls_table_ = {};
  uint64_t next_key_ = 1;
  AllocaInst* memory_ = nullptr;
};

}  // namespace

std::vector<PathEnd> addPathCounters(Unit& unit, FunctionGraph& graph, const CountedCalls& calls) {
  return PathCounters(unit, graph, calls).run();
}

}  // namespace pathprof
