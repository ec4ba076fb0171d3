#include "pass/place/place_markers.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/InstIterator.h>

#include "pass/ir/function_graph.h"
#include "pass/ir/markers.h"
#include "pass/ir/suspensions.h"
#include "pass/pgo/sites.h"
#include "pass/place/cut_points.h"
#include "pass/place/edge_counters.h"
#include "pass/place/frames.h"
#include "pass/place/loop_details.h"
#include "pass/place/path_counters.h"

namespace pathprof {

using namespace llvm;

namespace {

// Whether a call of the function could stop before its first counter, and so go uncounted. With
// paths, that counter is where the first path ends.
bool mayMissEntries(FunctionGraph& graph, const CutPointFinder& finder) {
  const FlowGraph& flow = graph.flow();
  std::vector<bool> seen(flow.blocks.size());
  for (std::vector<uint32_t> pending = {0}; !pending.empty();) {
    const uint32_t block = pending.back();
    pending.pop_back();
    const Instruction* counted =
        flow.blocks[block].out.empty() ? graph.placeAtExit(block) : nullptr;
    for (const Instruction& instruction : graph.block(block)) {
      if (&instruction == counted) break;
      if (finder.mayNotComeBack(instruction)) return true;
    }
    for (const uint32_t edge : flow.blocks[block].out) {
      const uint32_t to = flow.edges[edge].to;
      if (seen[to] || graph.described(to).has_start()) continue;
      seen[to] = true;
      pending.push_back(to);
    }
  }
  return graph.hasRestarts();
}

// A longjmp abandons one path and begins another at the setjmp, and a coroutine may never go on
// from a suspension. The reader can tell how many paths began there only if that is counted.
void countRestarts(Unit& unit, FunctionGraph& graph) {
  for (uint32_t block = 0; block < graph.flow().blocks.size(); block++) {
    if (!graph.flow().blocks[block].restarts) continue;
    const uint32_t counter = unit.addCounters(1);
    graph.described(block).set_restarts_counter(counter);
    if (branchesAfterTransfer(graph.block(block))) {
      for (const uint32_t edge : graph.flow().blocks[block].out) {
        IRBuilder<> builder(graph.placeOn(edge));
        addMarker(builder, Marker::kCount, builder.getInt64(counter), builder.getInt64(1));
      }
      continue;
    }
    IRBuilder<> builder(&*graph.block(block).getFirstInsertionPt());
    Value* amount = builder.getInt64(1);
    if (Value* suspension = suspensionBefore(graph.block(block))) {
      amount = builder.CreateZExt(builder.CreateIsNotNeg(suspension), builder.getInt64Ty());
    }
    addMarker(builder, Marker::kCount, builder.getInt64(counter), amount);
  }
}

bool hasLoop(const Function& function) {
  SmallVector<std::pair<const BasicBlock*, const BasicBlock*>> loops;
  FindFunctionBackedges(function, loops);
  return !loops.empty();
}

void countGraph(Unit& unit, Function& function, CutPointFinder& finder,
                FunctionAnalysisManager& analyses) {
  const uint32_t index = *unit.indexOf(function);
  const bool has_paths = unit.settings().mode != proto::Description::EDGES;
  unit.countCalls(index, proto::Function::ENTRIES_FROM_GRAPH);
  const Unit::Space before = unit.space();
  FunctionGraph graph(unit, function, analyses);
  const auto loops = describeLoops(unit, graph, analyses.getResult<LoopAnalysis>(function));
  describePgoSites(unit, function, graph);
  const CountedCalls calls = finder.describe(graph);
  if (has_paths) {
    const std::vector<PathEnd> ends = addPathCounters(unit, graph, calls);
    if (unit.settings().pairs) addPairCounters(unit, graph, loops, ends);
  } else {
    addEdgeCounters(unit, graph, calls);
  }
  if (unit.settings().trips) addTripCounters(unit, graph, loops);
  countRestarts(unit, graph);
  unit.giveToGraph(index, before);
  if (unit.mayKeepFrame(index) || mayMissEntries(graph, finder) ||
      (!has_paths && hasLoop(function))) {
    markEntry(unit, function);
  }
}

}  // namespace

void countGraphs(Unit& unit, FunctionAnalysisManager& analyses) {
  Module& module = unit.module();
  CutPointFinder finder(unit);
  for (Function& function : module) {
    if (unit.description().preinlined() && !function.isDeclaration())
      turnProbesIntoMarkers(unit, function);
    if (unit.isInstrumented(function)) countGraph(unit, function, finder, analyses);
  }
  finder.finish();
  removePgoSites(module);
  unit.decisions().finish(unit);
}

void countRemainingEntries(Unit& unit) {
  for (Function& function : unit.module()) {
    if (unit.isInstrumented(function) &&
        unit.function(*unit.indexOf(function)).entries() == proto::Function::ENTRIES_UNKNOWN) {
      markEntry(unit, function);
    }
  }
}

void countEntries(Unit& unit) {
  for (Function& function : unit.module()) {
    if (!unit.isInstrumented(function)) continue;
    const uint32_t index = *unit.indexOf(function);
    const auto is_call = [](const User* user) { return isa<CallBase>(user); };
    const bool recursive = any_of(function.users(), [&](const User* user) {
      return is_call(user) && cast<CallBase>(user)->getFunction() == &function;
    });
    if (unit.isSubstantial(index) || !unit.settings().preinline || recursive ||
        function.isPresplitCoroutine()) {
      markEntry(unit, function);
    } else if (!function.hasFnAttribute(Attribute::NoInline) && any_of(function.users(), is_call)) {
      unit.function(index).set_partial(true);
    }
  }
}

}  // namespace pathprof
