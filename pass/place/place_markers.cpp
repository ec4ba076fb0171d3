#include "pass/place/place_markers.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/IR/InstIterator.h>

#include "pass/ir/function_graph.h"
#include "pass/ir/markers.h"
#include "pass/pgo/sites.h"
#include "pass/place/edge_counters.h"
#include "pass/place/frames.h"
#include "pass/place/path_counters.h"

namespace pathprof {

using namespace llvm;

namespace {

// A function's entries follow from its counts only if each call gets as far as a counter. It may
// not, if a callee ends the program, throws, jumps away or is still running. This finds the callees
// that do none of those: they have no loop, and call only their like.
class PromptCalls {
 public:
  explicit PromptCalls(Module& module) {
    CallGraph calls(module);
    for (auto callees_first = scc_begin(&calls); !callees_first.isAtEnd(); ++callees_first) {
      const Function* function = callees_first->front()->getFunction();
      if (function == nullptr || function->isDeclaration() || function->isInterposable()) continue;
      SmallVector<std::pair<const BasicBlock*, const BasicBlock*>> loops;
      FindFunctionBackedges(*function, loops);
      const auto may_not_come_back = [&](const Instruction& each) { return mayNotComeBack(each); };
      if (loops.empty() && none_of(instructions(*function), may_not_come_back))
        functions_.insert(function);
    }
  }

  bool mayNotComeBack(const Instruction& instruction) const {
    const auto* call = dyn_cast<CallBase>(&instruction);
    if (call == nullptr || !(isRealCall(*call) || call->doesNotReturn())) return false;
    return !functions_.contains(call->getCalledFunction()) &&
           !(call->willReturn() && call->doesNotThrow());
  }

 private:
  SmallPtrSet<const Function*, 32> functions_;
};

// Whether a call of the function could stop before its first counter, and so go uncounted. With
// paths, that counter is where the first path ends.
bool mayMissEntries(FunctionGraph& graph, const PromptCalls& prompt) {
  const FlowGraph& flow = graph.flow();
  std::vector<bool> seen(flow.blocks.size());
  for (std::vector<uint32_t> pending = {0}; !pending.empty();) {
    const uint32_t block = pending.back();
    pending.pop_back();
    const Instruction* counted =
        flow.blocks[block].out.empty() ? graph.placeAtExit(block) : nullptr;
    for (const Instruction& instruction : graph.block(block)) {
      if (&instruction == counted) break;
      if (prompt.mayNotComeBack(instruction)) return true;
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

// A longjmp abandons one path and begins another at the setjmp. The reader can tell how often only
// if the arrivals there are counted.
void countRestarts(Unit& unit, FunctionGraph& graph) {
  for (uint32_t block = 0; block < graph.flow().blocks.size(); block++) {
    if (!graph.flow().blocks[block].restarts) continue;
    graph.described(block).set_restarts_counter(unit.addCounters(1));
    IRBuilder<> builder(&*graph.block(block).getFirstInsertionPt());
    addMarker(builder, Marker::kCount, graph.described(block).restarts_counter(), 1);
  }
}

bool hasLoop(const Function& function) {
  SmallVector<std::pair<const BasicBlock*, const BasicBlock*>> loops;
  FindFunctionBackedges(function, loops);
  return !loops.empty();
}

void countGraph(Unit& unit, Function& function, const PromptCalls& prompt,
                FunctionAnalysisManager& analyses) {
  const uint32_t index = *unit.indexOf(function);
  const bool has_paths = unit.settings().mode != proto::Description::EDGES;
  unit.countCalls(index, proto::Function::ENTRIES_FROM_GRAPH);
  FunctionGraph graph(unit, function, analyses);
  describePgoSites(unit, function, graph);
  has_paths ? addPathCounters(unit, graph) : addEdgeCounters(unit, graph);
  if (!function.isPresplitCoroutine()) countRestarts(unit, graph);
  if (unit.mayKeepFrame(index) || mayMissEntries(graph, prompt) ||
      (!has_paths && hasLoop(function))) {
    markEntry(unit, function);
  }
}

}  // namespace

void countGraphs(Unit& unit, FunctionAnalysisManager& analyses) {
  Module& module = unit.module();
  const PromptCalls prompt(module);
  for (Function& function : module) {
    if (unit.description().preinlined() && !function.isDeclaration())
      turnProbesIntoMarkers(unit, function);
    if (unit.isInstrumented(function)) countGraph(unit, function, prompt, analyses);
  }
  removePgoSites(module);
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
