#include "pass/optimize/hot_calls.h"

#include <algorithm>
#include <functional>
#include <map>
#include <vector>

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/Analysis/InlineCost.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "pass/ir/inlining.h"
#include "pass/ir/markers.h"
#include "pass/ir/plain_counts.h"
#include "pass/ir/tail_calls.h"
#include "pass/place/frames.h"

namespace pathprof {

using namespace llvm;

namespace {

// What clang allows at -O3 for a call deep in a loop. The usual threshold is 225.
constexpr int kThreshold = 525;

// A unit may grow by this many instructions, and so may one function, even where its callees then
// go. The first few calls bring nearly all of the gain; the rest would only take time to compile.
constexpr double kMaxGrowth = 4000;

// A call's worth is how often it is estimated to be made, for each instruction that inlining it
// would add. Below this, nothing suggests that it is busy.
constexpr double kLeastWorth = 0.1;

// A function with more variables in memory stays, or its caller would hold them during all its
// other calls, which may be a recursion that this unit cannot see.
constexpr uint64_t kMaxVariableBytes = 64;

// A call that is made less often than this, for each entry of its caller, is off the main way.
constexpr double kLeastRate = 0.1;

// How many entries of a recursive function one call from outside is taken to cause.
constexpr double kRecursionRate = 4;

bool isDead(const Function& function) {
  return function.use_empty() && function.isDiscardableIfUnused();
}

bool needsLittleStack(const Function& function) {
  uint64_t bytes = 0;
  for (const Instruction& instruction : instructions(function)) {
    const auto* variable = dyn_cast<AllocaInst>(&instruction);
    if (variable == nullptr) continue;
    if (!variable->isStaticAlloca()) return false;
    bytes += alignTo(variable->getAllocationSize(function.getDataLayout())->getKnownMinValue(),
                     variable->getAlign());
  }
  return bytes <= kMaxVariableBytes;
}

// A shared library's function may be overridden by another file's. clang is free to ignore that,
// but where it has left the call, the program may rely on it.
bool canBeOverridden(const Function& function) {
  return !function.isDSOLocal() && !function.hasLinkOnceODRLinkage() &&
         !function.hasWeakODRLinkage();
}

bool looksAtItsFrame(const Instruction& instruction) {
  const auto* call = dyn_cast<CallBase>(&instruction);
  return call != nullptr && is_contained({Intrinsic::returnaddress, Intrinsic::frameaddress,
                                          Intrinsic::addressofreturnaddress},
                                         call->getIntrinsicID());
}

// Where recursion has become a loop, a copy's frame would count each trip as a call.
bool entersAgain(const Instruction& instruction) {
  return markerOf(instruction) == Marker::kEnter && copyOf(instruction) == nullptr &&
         !instruction.getParent()->isEntryBlock();
}

// Whether neither the program nor its profile could tell that the function was inlined.
bool movesUnseen(const Function& function) {
  return needsLittleStack(function) && !canBeOverridden(function) &&
         none_of(instructions(function), looksAtItsFrame) &&
         none_of(instructions(function), entersAgain);
}

class HotCalls {
 public:
  HotCalls(Unit& unit, FunctionAnalysisManager& analyses) : unit_(unit), analyses_(analyses) {}

  bool run() {
    countSmallCopies();
    for (const Function& function : unit_.module()) {
      functions_[&function] = {.size = static_cast<double>(function.getInstructionCount()),
                               .can_move = canHoldFrames(function) && movesUnseen(function)};
    }
    findCandidates();

    bool changed = false;
    double room = kMaxGrowth;
    for (const auto& [worth, call] : candidates_) {
      if (room <= 0 || worth < kLeastWorth) break;
      Function& caller = *call->getFunction();
      Function& callee = *call->getCalledFunction();
      Facts& facts = functions_[&caller];
      if (isDead(caller) || facts.growth > kMaxGrowth || !inlineIfShort(*call)) continue;
      const double size = callee.getInstructionCount();
      changed = true;
      facts.growth += size;
      if (!isDead(callee)) room -= size;
    }
    return changed;
  }

 private:
  struct Facts {
    double size = 0;
    double growth = 0;
    double calls = 0;  // Estimated, where a function that nothing in the unit calls has one.
    bool can_move = false;
    bool is_recursive = false;
  };

  // Whether its frames can be told apart, as a caller or a callee, once it is inlined.
  bool canHoldFrames(const Function& function) const {
    return unit_.isInstrumented(function) && function.getSubprogram() != nullptr &&
           !function.isPresplitCoroutine() && !unit_.isCoroutine(*unit_.indexOf(function));
  }

  void findCandidates() {
    CallGraph graph(unit_.module());
    std::vector<Function*> callees_first;
    for (auto cycle = scc_begin(&graph); !cycle.isAtEnd(); ++cycle) {
      for (const CallGraphNode* node : *cycle) {
        if (node->getFunction() == nullptr) continue;
        callees_first.push_back(node->getFunction());
        functions_[node->getFunction()].is_recursive = cycle.hasCycle();
      }
    }
    for (Function* caller : reverse(callees_first)) {
      if (canHoldFrames(*caller) && !caller->hasOptSize() && !caller->hasOptNone()) {
        addCallsOf(*caller);
      }
    }
  }

  // A tail call stays, as the program may need it to remain a jump. So do calls from and to a
  // recursive function, whose frame would grow at every depth, and whose tree would fold otherwise.
  void addCallsOf(Function& caller) {
    const Facts own = functions_[&caller];
    const double entries = std::max(1.0, own.calls) * (own.is_recursive ? kRecursionRate : 1);
    for (Instruction& instruction : instructions(caller)) {
      auto* call = dyn_cast<CallBase>(&instruction);
      const Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
      if (callee == nullptr || callee->isDeclaration() || callee == &caller) continue;
      const auto& odds = analyses_.getResult<BlockFrequencyAnalysis>(caller);
      const double rate = static_cast<double>(odds.getBlockFreq(call->getParent()).getFrequency()) /
                          static_cast<double>(odds.getEntryFreq().getFrequency());
      Facts& facts = functions_[callee];
      facts.calls += entries * rate;
      const bool is_tail = isa<CallInst>(call) && isInTailPosition(*cast<CallInst>(call));
      if (rate >= kLeastRate && facts.can_move && !is_tail && !own.is_recursive &&
          !facts.is_recursive) {
        candidates_.emplace(entries * rate / facts.size, call);
      }
    }
  }

  bool inlineIfShort(CallBase& call) {
    const auto assumptions = [&](Function& function) -> AssumptionCache& {
      return analyses_.getResult<AssumptionAnalysis>(function);
    };
    const auto library = [&](Function& function) -> const TargetLibraryInfo& {
      return analyses_.getResult<TargetLibraryAnalysis>(function);
    };
    Function& caller = *call.getFunction();
    Function& callee = *call.getCalledFunction();
    if (!getInlineCost(call, getInlineParams(kThreshold),
                       analyses_.getResult<TargetIRAnalysis>(callee), assumptions, library)) {
      return false;
    }
    if (unit_.settings().hasTimers()) markFrameLate(unit_, callee);
    InlineFunctionInfo info(assumptions);
    const bool inlined = InlineFunction(call, info, /*MergeAttributes=*/true).isSuccess();
    analyses_.invalidate(caller, PreservedAnalyses::none());
    return inlined;
  }

  // The copies that clang made of small functions have no exits marked. So they become plain counts
  // before any of those functions is given a frame.
  void countSmallCopies() {
    for (Function& function : unit_.module()) {
      for (Instruction& instruction : make_early_inc_range(instructions(function))) {
        if (markerOf(instruction)) countPlainlyIfNoFrame(unit_, cast<CallInst>(instruction));
      }
    }
  }

  Unit& unit_;
  FunctionAnalysisManager& analyses_;
  DenseMap<const Function*, Facts> functions_;
  std::multimap<double, CallBase*, std::greater<>> candidates_;  // By worth.
};

}  // namespace

bool inlineHotCalls(Unit& unit, FunctionAnalysisManager& analyses) {
  return HotCalls(unit, analyses).run();
}

}  // namespace pathprof
