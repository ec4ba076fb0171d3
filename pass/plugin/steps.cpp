#include "pass/plugin/steps.h"

namespace pathprof {

using namespace llvm;

namespace {

using enum Stage;

// The whole pass, in order: when each step runs, its name, what it does, and on what condition.
// `opt -passes=pathprof-NAME` runs one alone.
constexpr Step kSteps[] = {
    {kStart, "read-decisions", &Compilation::readDecisions, &Compilation::hasGraphs},
    {kStart, "loop-marks", &Compilation::removeLoopMarks, &Compilation::always},

    {kEarly, "list-functions", &Compilation::listFunctions, &Compilation::always},
    {kEarly, "follow-decisions", &Compilation::followDecisions, &Compilation::hasGraphs},
    {kEarly, "add-probes", &Compilation::addProbes, &Compilation::preinlines},
    {kEarly, "simplify", &Compilation::simplify, &Compilation::hasGraphs},
    {kEarly, "preinline", &Compilation::preinline, &Compilation::preinlines},
    {kEarly, "clang-counters", &Compilation::addClangsCounters, &Compilation::hasGraphs},
    {kEarly, "count-graphs", &Compilation::countGraphs, &Compilation::hasGraphs},
    {kEarly, "count-entries", &Compilation::countEntries, &Compilation::hasNoGraphs},
    {kEarly, "tail-recursion", &Compilation::clearWayForTailRecursion, &Compilation::optimizes},
    {kEarly, "promote-trips", &Compilation::promoteTripCounters, &Compilation::optimizes},

    {kBeforeVectorizer, "promote", &Compilation::promoteCounters, &Compilation::always},

    {kLast, "finish-inlining", &Compilation::finishInlining, &Compilation::wantsTwoBodies},
    {kLast, "copy-bodies", &Compilation::copyBodies, &Compilation::wantsTwoBodies},
    {kLast, "vectorize", &Compilation::optimizeForCodeGeneration,
     &Compilation::stopsBeforeVectorizer},
    {kLast, "set-copies-aside", &Compilation::setCopiesAside, &Compilation::hasTwoBodies},
    {kLast, "plan-frames", &Compilation::planFrames, &Compilation::always},
    {kLast, "find-call-slots", &Compilation::findCallSlots, &Compilation::always},
    {kLast, "join-counts", &Compilation::joinCounts, &Compilation::isExact},
    {kLast, "estimates", &Compilation::addEstimates, &Compilation::isLight},
    {kLast, "directory", &Compilation::makeDirectory, &Compilation::always},
    {kLast, "fingerprint", &Compilation::takeFingerprint, &Compilation::isCompiling},
    {kLast, "price-probes", &Compilation::priceProbes, &Compilation::isExact},
    {kLast, "lower-light", &Compilation::lowerLight, &Compilation::isLight},
    {kLast, "lower-markers", &Compilation::lowerMarkers, &Compilation::hasCodeOrData},
    {kLast, "hooks", &Compilation::addHooks, &Compilation::hasCodeOrData},
    {kLast, "controls", &Compilation::defineControls, &Compilation::needsControls},
    {kLast, "share-spills", &Compilation::shareSpills, &Compilation::always},
    {kLast, "long-blocks", &Compilation::splitLongBlocks, &Compilation::optimizes},
    {kLast, "asm-goto", &Compilation::shieldAsmGoto, &Compilation::always},
    {kLast, "add-runtime", &Compilation::addRuntime, &Compilation::hasCodeOrData},
    {kLast, "join-bodies", &Compilation::joinBodies, &Compilation::hasTwoBodies},
    {kLast, "hide-targets", &Compilation::hideTargets, &Compilation::isForLto},
    {kLast, "clean-up", &Compilation::cleanUp, &Compilation::always},
};

bool isWanted(const Step& step, Stage stage, const Compilation& compilation) {
  return step.stage == stage && (compilation.*step.condition)();
}

bool runOnFunction(const Step& step, Compilation& compilation, Function& function) {
  if (function.isDeclaration() || function.hasOptNone()) return false;
  const bool changed = (compilation.*std::get<Step::OnFunction>(step.work))(function);
  if (changed) compilation.functionAnalyses().invalidate(function, PreservedAnalyses::none());
  return changed;
}

}  // namespace

const Step* findStep(StringRef name) {
  const Step* found = find_if(kSteps, [&](const Step& step) { return step.name == name; });
  return found != std::end(kSteps) ? found : nullptr;
}

void runStep(const Step& step, Compilation& compilation) {
  if (const auto* work = std::get_if<Step::OnModule>(&step.work)) return (compilation.**work)();
  for (Function& function : compilation.unit().module()) runOnFunction(step, compilation, function);
}

bool runStage(Stage stage, Compilation& compilation) {
  bool ran = false;
  for (const Step& step : kSteps) {
    if (!isWanted(step, stage, compilation)) continue;
    runStep(step, compilation);
    ran = true;
  }
  return ran;
}

bool runStage(Stage stage, Compilation& compilation, Function& function) {
  bool changed = false;
  for (const Step& step : kSteps) {
    if (isWanted(step, stage, compilation)) changed |= runOnFunction(step, compilation, function);
  }
  return changed;
}

}  // namespace pathprof
