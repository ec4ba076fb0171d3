// Each loop has a local variable or two, which optimisation puts in registers, and the counts go to
// keyed tables. A run is counted under its exact length, because counts can only be added: so the
// longest run is known after any number of threads and profiles have been summed.
#include "pass/place/loop_details.h"

#include <algorithm>
#include <bit>

#include "pass/ir/markers.h"

namespace pathprof {

using namespace llvm;

namespace {

constexpr int kTripBits = 40;  // As in Block.counts_trips.
constexpr uint64_t kNoPair = 1;

// Within these, the keys of all of a function's pairs fit in 63 bits.
constexpr uint64_t kMostPairedPaths = uint64_t{1} << 24;
constexpr size_t kMostPairedLoops = size_t{1} << 14;

abi::KeyedTable addTable(Unit& unit, uint64_t expected_keys) {
  constexpr int kFewestBits = 8;
  constexpr int kMostBits = 14;
  const int bits = std::clamp<int>(std::bit_width(expected_keys), kFewestBits, kMostBits);
  return unit.addTable(bits, /*holds_targets=*/false);
}

// It is 0 whenever the loop is entered. An edge into a loop may be unable to carry code, but the
// block that it leaves is outside the loop.
AllocaInst* addVariable(FunctionGraph& graph, const GraphLoop& loop, const char* name) {
  IRBuilder<> builder(&graph.block(0).front());
  AllocaInst* variable = builder.CreateAlloca(builder.getInt64Ty(), nullptr, name);
  builder.CreateStore(builder.getInt64(0), variable);
  for (const uint32_t edge : loop.entrances) {
    builder.SetInsertPoint(&graph.block(graph.flow().edges[edge].from).back());
    builder.CreateStore(builder.getInt64(0), variable);
  }
  return variable;
}

Value* load(IRBuilderBase& builder, AllocaInst* variable) {
  return builder.CreateLoad(builder.getInt64Ty(), variable);
}

void add(Instruction* before, AllocaInst* variable, int64_t amount) {
  IRBuilder<> builder(before);
  builder.CreateStore(builder.CreateAdd(load(builder, variable), builder.getInt64(amount)),
                      variable);
}

// The blocks that a path can run after `first`, with that.
DenseSet<uint32_t> blocksOnPathsFrom(FunctionGraph& graph, uint32_t first) {
  DenseSet<uint32_t> blocks = {first};
  for (std::vector<uint32_t> pending = {first}; !pending.empty();) {
    const uint32_t block = pending.back();
    pending.pop_back();
    for (const uint32_t edge : graph.flow().blocks[block].out) {
      const uint32_t to = graph.flow().edges[edge].to;
      if (!graph.described(to).has_start() && blocks.insert(to).second) pending.push_back(to);
    }
  }
  return blocks;
}

// The number after those of the paths that begin at the block.
uint64_t endOfPathsFrom(const proto::Graph& graph, const proto::Block& first) {
  uint64_t end = graph.paths();
  for (const proto::Block& block : graph.blocks()) {
    if (block.has_start() && block.start() > first.start()) end = std::min(end, block.start());
  }
  return end;
}

void countPairs(FunctionGraph& graph, const GraphLoop& loop, ArrayRef<PathEnd> ends,
                abi::KeyedTable table) {
  const proto::Block& head = graph.described(loop.head);
  AllocaInst* previous = addVariable(graph, loop, "previous");  // Its number plus 1.
  AllocaInst* passed = loop.anchor != loop.head ? addVariable(graph, loop, "passed") : nullptr;
  if (passed != nullptr) {
    IRBuilder<> builder(&graph.block(loop.anchor).back());
    builder.CreateStore(builder.getInt64(1), passed);
  }
  const uint64_t paths = graph.description().paths();
  const uint64_t from_head = endOfPathsFrom(graph.description(), head) - head.start();
  const DenseSet<uint32_t> after_anchor = blocksOnPathsFrom(graph, loop.anchor);
  for (const PathEnd& end : ends) {
    if (none_of(end.last_blocks, [&](uint32_t each) { return after_anchor.contains(each); }))
      continue;
    IRBuilder<> builder(end.marker);
    Value* number = plus(builder, end.operand, end.to_number);
    Value* is_trip = passed != nullptr ? builder.CreateIsNotNull(load(builder, passed))
                                       : builder.CreateICmpULT(plus(builder, number, -head.start()),
                                                               builder.getInt64(from_head));
    if (passed != nullptr) builder.CreateStore(builder.getInt64(0), passed);
    Value* before = load(builder, previous);
    Value* key =
        plus(builder, builder.CreateAdd(builder.CreateMul(before, builder.getInt64(paths)), number),
             head.first_pair_key() - paths);
    Value* is_pair = builder.CreateAnd(is_trip, builder.CreateIsNotNull(before));
    addMarker(builder, Marker::kPath, tableOperand(builder, table),
              builder.CreateSelect(is_pair, key, builder.getInt64(kNoPair)));
    builder.CreateStore(builder.CreateSelect(is_trip, plus(builder, number, 1), before), previous);
  }
}

}  // namespace

void addTripCounters(Unit& unit, FunctionGraph& graph, ArrayRef<GraphLoop> loops) {
  if (loops.empty()) return;
  constexpr uint64_t kUsualLengths = 128;
  const abi::KeyedTable table = addTable(unit, kUsualLengths * loops.size());
  graph.description().set_trips_table(table.first_entry);
  for (const GraphLoop& loop : loops) {
    graph.described(loop.head).set_counts_trips(true);
    AllocaInst* trips = addVariable(graph, loop, "trips");
    add(&*graph.block(loop.head).getFirstInsertionPt(), trips, 1);
    for (const uint32_t edge : loop.failed_tests) {
      if (graph.flow().edges[edge].carries_code) add(graph.placeOn(edge), trips, -1);
    }
    for (const uint32_t edge : loop.exits) {
      if (!graph.flow().edges[edge].carries_code) continue;
      IRBuilder<> builder(graph.placeOn(edge));
      Value* length = builder.CreateBinaryIntrinsic(
          Intrinsic::umin, load(builder, trips), builder.getInt64((uint64_t{1} << kTripBits) - 1));
      addMarker(builder, Marker::kPath, tableOperand(builder, table),
                plus(builder, length, uint64_t{loop.head} << kTripBits));
    }
  }
}

void addPairCounters(Unit& unit, FunctionGraph& graph, ArrayRef<GraphLoop> loops,
                     ArrayRef<PathEnd> ends) {
  const uint64_t paths = graph.description().paths();
  if (loops.empty() || loops.size() > kMostPairedLoops || paths > kMostPairedPaths) return;
  const abi::KeyedTable table = addTable(unit, paths * paths);
  graph.description().set_pairs_table(table.first_entry);
  uint64_t next_key = kNoPair + 1;
  for (const GraphLoop& loop : loops) {
    graph.described(loop.head).set_first_pair_key(
        std::exchange(next_key, next_key + paths * paths));
    graph.described(loop.head).set_pair_anchor(loop.anchor);
    countPairs(graph, loop, ends, table);
  }
}

}  // namespace pathprof
