#include "pass/lower_markers.h"

#include <llvm/Analysis/TargetLibraryInfo.h>

#include "pass/counters.h"
#include "pass/frame_plan.h"
#include "pass/hooks.h"
#include "pass/inlining.h"
#include "pass/joined_counts.h"
#include "pass/markers.h"
#include "pass/tail_calls.h"
#include "pass/timers.h"
#include "pass/unit_globals.h"

namespace pathprof {

using namespace llvm;

namespace {

struct Planned {
  Function* function;
  std::optional<FramePlan> frames;
};

// A body that is only there to be inlined is never called. A coroutine that is split only at link
// time has no one frame.
bool getsTimers(Unit& unit, const Function& function) {
  return unit.settings().hasTimers() && unit.isInstrumented(function) &&
         !function.hasAvailableExternallyLinkage() && !function.isPresplitCoroutine();
}

bool hasUnknownCallers(Unit& unit, const Function& function) {
  return !function.hasLocalLinkage() || any_of(function.uses(), [&](const Use& use) {
    const auto* call = dyn_cast<CallBase>(use.getUser());
    return call == nullptr || !call->isCallee(&use) || !getsTimers(unit, *call->getFunction());
  });
}

std::vector<Planned> plan(Unit& unit, FunctionAnalysisManager& analyses) {
  std::vector<Planned> all;
  for (Function& function : unit.module()) {
    if (function.isDeclaration()) continue;
    const std::vector<CallInst*> tail_calls = isolateTailCalls(function);
    Planned& planned = all.emplace_back(Planned{&function, std::nullopt});
    if (getsTimers(unit, function)) {
      const TargetLibraryInfo& library = analyses.getResult<TargetLibraryAnalysis>(function);
      planned.frames = planFrames(unit, function, tail_calls, library);
      planned.frames->has_unknown_callers = hasUnknownCallers(unit, function);
    } else {
      countFramesPlainly(unit, function);
    }
  }
  CounterSums sums(unit);
  for (const Planned& planned : all) joinCounts(sums, *planned.function);
  return all;
}

}  // namespace

void lowerMarkers(Unit& unit, FunctionAnalysisManager& analyses) {
  Module& module = unit.module();
  const std::vector<Planned> all = plan(unit, analyses);
  if (!all.empty()) {
    const UnitGlobals globals(unit);
    for (const auto& [function, frames] : all) {
      Instruction* node = frames ? emitTimers(unit, globals, *function, *frames) : nullptr;
      emitCounters(unit, globals, *function, node);
      // What was inferred about its effects no longer holds.
      function->removeFnAttr(Attribute::Memory);
      function->removeFnAttr(Attribute::Speculatable);
    }
    addHooks(module, globals);
    globals.addConstructorAndCode();
  }
  removeMarkerDeclarations(module);
  if (!unit.description().has_lines()) removeStandInLocations(module);
}

}  // namespace pathprof
