#include "pass/lower/lower_markers.h"

#include "pass/ir/known_callees.h"
#include "pass/ir/plain_counts.h"
#include "pass/ir/tail_calls.h"
#include "pass/lower/counters.h"
#include "pass/lower/timers.h"
#include "pass/target/library_calls.h"

namespace pathprof {

using namespace llvm;

namespace {

// Two kinds of function have no use for timers. An available_externally body is there only to be
// inlined, and is never called. A coroutine that is split only at link time has no one frame.
bool getsTimers(Unit& unit, const Function& function) {
  return unit.settings().hasFrames() && unit.isInstrumented(function) &&
         !function.hasAvailableExternallyLinkage() && !function.isPresplitCoroutine();
}

bool hasUnknownCallers(Unit& unit, const Function& function) {
  return !function.hasLocalLinkage() || any_of(function.uses(), [&](const Use& use) {
    const auto* call = dyn_cast<CallBase>(use.getUser());
    if (call == nullptr || !call->isCallee(&use)) return true;
    return !getsTimers(unit, *call->getFunction()) &&
           statedFrames(*call->getFunction()) != Frames::kTimers;
  });
}

}  // namespace

FramePlans planAllFrames(Unit& unit, FunctionAnalysisManager& analyses) {
  FramePlans plans;
  for (Function& function : unit.module()) {
    if (function.isDeclaration()) continue;
    const std::vector<CallInst*> tail_calls = isolateTailCalls(function);
    if (getsTimers(unit, function)) {
      separateLibraryCalls(function, analyses.getResult<TargetLibraryAnalysis>(function));
      analyses.invalidate(function, PreservedAnalyses::none());
      plans[&function] =
          planFrames(unit, function, tail_calls, hasUnknownCallers(unit, function), analyses);
    } else {
      countFramesPlainly(unit, function);
    }
  }
  return plans;
}

void lowerMarkers(Unit& unit, const UnitGlobals& globals, const FramePlans& plans) {
  for (Function& function : unit.module()) {
    if (function.isDeclaration()) continue;
    const auto plan = plans.find(&function);
    Instruction* node =
        plan != plans.end() ? emitTimers(unit, globals, function, plan->second) : nullptr;
    emitCounters(unit, globals, function, node);
    // It now writes to memory, so what the optimiser inferred about its effects no longer holds.
    function.removeFnAttr(Attribute::Memory);
    function.removeFnAttr(Attribute::Speculatable);
  }
}

}  // namespace pathprof
