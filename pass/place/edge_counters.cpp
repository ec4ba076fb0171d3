#include "pass/place/edge_counters.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/CFG.h>

#include "pass/graph/spanning_tree.h"
#include "pass/ir/markers.h"

namespace pathprof {

using namespace llvm;

namespace {

using CountersBySource = SmallDenseMap<BasicBlock*, uint32_t>;

// Some edges cannot carry code. Those are counted in the block where they arrive, by a counter that
// a phi picks. The block's other ways in pick a spare one.
PHINode* countOnArrival(Unit& unit, BasicBlock& block, const CountersBySource& counters) {
  const uint32_t unused = unit.addCounters(1);
  IRBuilder<> builder(&block, block.begin());
  PHINode* counter = builder.CreatePHI(builder.getInt64Ty(), counters.size());
  for (BasicBlock* from : predecessors(&block)) {
    const auto found = counters.find(from);
    counter->addIncoming(builder.getInt64(found != counters.end() ? found->second : unused), from);
  }
  builder.SetInsertPoint(block.getFirstInsertionPt());
  const uint32_t first =
      std::ranges::min(counters, {}, [](auto& way) { return way.second; }).second;
  setCounterRange(*addMarker(builder, Marker::kCount, counter, builder.getInt64(1)),
                  {first, unused - first + 1});
  return counter;
}

// Unoptimised code gives each phi a place of its own in the stack frame. An invoke has only one
// landing pad, so all of theirs can share a word of memory.
void shareMemory(ArrayRef<PHINode*> phis) {
  AllocaInst* memory = nullptr;
  for (PHINode* phi : phis) {
    Function& function = *phi->getFunction();
    if (!function.hasOptNone() || function.isPresplitCoroutine()) return;
    if (!phi->getParent()->isEHPad()) continue;
    IRBuilder<> builder(&function.getEntryBlock().front());
    if (memory == nullptr) memory = builder.CreateAlloca(phi->getType(), nullptr, "counter");
    for (const auto [from, value] : zip(phi->blocks(), phi->incoming_values())) {
      IRBuilder<>(&from->back()).CreateStore(value, memory);
    }
    builder.SetInsertPoint(cast<Instruction>(phi->user_back()));
    phi->replaceAllUsesWith(builder.CreateLoad(phi->getType(), memory));
    phi->eraseFromParent();
  }
}

uint32_t countBefore(Unit& unit, Instruction* place) {
  const uint32_t counter = unit.addCounters(1);
  IRBuilder<> builder(place);
  addMarker(builder, Marker::kCount, counter, 1);
  return counter;
}

}  // namespace

void addEdgeCounters(Unit& unit, FunctionGraph& graph, const CountedCalls& calls) {
  FlowGraph flow = graph.flow();
  // A block's first call is made as often as the block is entered, which its edges then tell.
  for (const auto& [block, in_block] : calls) {
    flow.blocks[block].leaks = true;
    for (const CountedCall& call : drop_begin(in_block)) {
      call.described->set_numbers(1);
      call.described->set_first_counter(countBefore(unit, call.instruction));
    }
  }

  for (uint32_t block = 0; block < flow.blocks.size(); block++) {
    if (!flow.blocks[block].out.empty()) continue;
    graph.described(block).set_counter(countBefore(unit, graph.placeAtExit(block)));
  }

  MapVector<BasicBlock*, CountersBySource> on_arrival;
  for (const uint32_t chord : findChords(flow)) {
    const FlowGraph::Edge& edge = flow.edges[chord];
    const uint32_t counter =
        edge.carries_code ? countBefore(unit, graph.placeOn(chord)) : unit.addCounters(1);
    if (!edge.carries_code) on_arrival[&graph.block(edge.to)][&graph.block(edge.from)] = counter;
    graph.describedEdge(chord).set_counter(counter);
  }
  std::vector<PHINode*> phis;
  for (const auto& [block, counters] : on_arrival) {
    phis.push_back(countOnArrival(unit, *block, counters));
  }
  shareMemory(phis);
}

}  // namespace pathprof
