#include "pass/place/cut_points.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/IR/InstIterator.h>

#include "pass/ir/call_tags.h"
#include "pass/ir/markers.h"

namespace pathprof {

using namespace llvm;

namespace {

// The instruction before which the block's path is counted, if that can be before some of its
// calls.
const Instruction* earlyCountIn(FunctionGraph& graph, uint32_t block) {
  const FlowGraph& flow = graph.flow();
  const std::vector<uint32_t>& out = flow.blocks[block].out;
  if (out.empty()) return graph.placeAtExit(block);
  return flow.blocks[flow.edges[out[0]].to].restarts ? graph.placeOn(out[0]) : nullptr;
}

// Outside its loops, main runs once. It is also the function that exit cuts most often.
SmallPtrSet<const BasicBlock*, 16> blocksThatRunOnce(const Function& function) {
  SmallPtrSet<const BasicBlock*, 16> blocks;
  if (function.getName() != "main") return blocks;
  for (auto component = scc_begin(&function); !component.isAtEnd(); ++component) {
    if (!component.hasCycle()) blocks.insert(component->front());
  }
  return blocks;
}

std::optional<uint32_t> tableOfTargets(const CallBase& call) {
  for (const Instruction* at = call.getPrevNode(); at != nullptr && !isRealCall(*at);
       at = at->getPrevNode()) {
    if (markerOf(*at) == Marker::kTarget && at->getOperand(1) == call.getCalledOperand()) {
      return tableOf(cast<CallInst>(*at)).first_entry;
    }
  }
  return std::nullopt;
}

}  // namespace

CutPointFinder::CutPointFinder(Unit& unit) : unit_(unit) {
  CallGraph calls(unit.module());
  for (auto callees_first = scc_begin(&calls); !callees_first.isAtEnd(); ++callees_first) {
    const Function* function = callees_first->front()->getFunction();
    if (function == nullptr || function->isDeclaration() || function->isInterposable()) continue;
    SmallVector<std::pair<const BasicBlock*, const BasicBlock*>> loops;
    FindFunctionBackedges(*function, loops);
    const auto may_not_come_back = [&](const Instruction& each) { return mayNotComeBack(each); };
    if (loops.empty() && none_of(instructions(*function), may_not_come_back)) {
      prompt_.insert(function);
    }
  }
}

bool CutPointFinder::mayNotComeBack(const Instruction& instruction) const {
  const auto* call = dyn_cast<CallBase>(&instruction);
  if (call == nullptr || !(isRealCall(*call) || call->doesNotReturn())) return false;
  return !prompt_.contains(call->getCalledFunction()) &&
         !(call->willReturn() && call->doesNotThrow());
}

CountedCalls CutPointFinder::describe(FunctionGraph& graph) {
  graph.description().set_lists_calls(true);
  const auto run_once = blocksThatRunOnce(*graph.block(0).getParent());
  CountedCalls counted;
  for (uint32_t block = 0; block < graph.flow().blocks.size(); block++) {
    const bool is_counted = unit_.countsCutPaths() || run_once.contains(&graph.block(block));
    const Instruction* early_count = earlyCountIn(graph, block);
    if (early_count != nullptr && early_count->getParent() != &graph.block(block)) continue;
    for (Instruction& instruction : graph.block(block)) {
      if (&instruction == early_count) break;
      if (!mayNotComeBack(instruction)) continue;
      auto& call = cast<CallBase>(instruction);
      proto::Call& described = *graph.described(block).add_calls();
      described.set_position(graph.positionOf(call));
      if (!unit_.countsCutPaths()) describeCallee(call, described);
      if (is_counted) counted[block].push_back({&call, &described});
    }
  }
  return counted;
}

void CutPointFinder::describeCallee(CallBase& call, proto::Call& described) {
  if (call.isIndirectCall()) {
    if (const std::optional<uint32_t> table = tableOfTargets(call)) described.set_targets(*table);
    return;
  }
  if (unit_.settings().hasTimers() && call.getIntrinsicID() == Intrinsic::not_intrinsic) {
    tagCall(unit_, call, described);
  }
  // The linker may choose another unit's copy of any other function.
  const Function* callee = call.getCalledFunction();
  if (callee != nullptr && callee->hasExactDefinition() && callee->isDSOLocal() &&
      unit_.isInstrumented(*callee)) {
    described.set_callee(*unit_.indexOf(*callee));
    listed_calls_[callee]++;
  }
}

void CutPointFinder::finish() {
  for (const auto& [callee, calls] : listed_calls_) {
    if (callee->hasLocalLinkage() && callee->hasNUses(calls)) {
      unit_.function(*unit_.indexOf(*callee)).set_all_calls_are_listed(true);
    }
  }
}

}  // namespace pathprof
