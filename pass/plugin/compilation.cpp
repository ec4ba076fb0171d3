#include "pass/plugin/compilation.h"

#include "pass/decide/front_end.h"
#include "pass/ir/fingerprint.h"
#include "pass/ir/inlining.h"
#include "pass/ir/markers.h"
#include "pass/ir/tail_calls.h"
#include "pass/light/lower_light.h"
#include "pass/link/before_link.h"
#include "pass/link/virtual_calls.h"
#include "pass/lower/call_slots.h"
#include "pass/lower/controls.h"
#include "pass/lower/directory.h"
#include "pass/lower/hooks.h"
#include "pass/lower/probe_prices.h"
#include "pass/optimize/joined_counts.h"
#include "pass/optimize/promotion.h"
#include "pass/pgo/loop_marks.h"
#include "pass/place/frames.h"
#include "pass/place/place_markers.h"
#include "pass/plugin/callback_pass.h"
#include "pass/target/asm_goto.h"
#include "pass/target/long_blocks.h"
#include "pass/target/shared_spills.h"

namespace pathprof {

using namespace llvm;

namespace {

std::string nameOf(OptimizationLevel level) {
  if (level.isOptimizingForSize()) return level == OptimizationLevel::Os ? "Os" : "Oz";
  return "O" + std::to_string(level.getSpeedupLevel());
}

}  // namespace

Compilation::Compilation(Module& module, Settings settings, PassBuilder& builder,
                         OptimizationLevel level, ModuleAnalysisManager& analyses)
    : unit_(module, std::move(settings)),
      level_(level),
      analyses_(analyses),
      pgo_(builder, level, analyses) {
  unit_.description().set_optimization(nameOf(level));
}

Compilation::Compilation(Module& module, const Unit::Saved& saved, PassBuilder& builder,
                         OptimizationLevel level, ModuleAnalysisManager& analyses)
    : unit_(module, saved),
      level_(level),
      analyses_(analyses),
      pgo_(builder, level, analyses),
      is_at_link_(true) {}

void Compilation::setPhase(ThinOrFullLTOPhase phase) {
  phase_ = phase;
  pgo_.setPhase(phase);
}

FunctionAnalysisManager& Compilation::functionAnalyses() {
  return analyses_.getResult<FunctionAnalysisManagerModuleProxy>(module()).getManager();
}

// A unit of nothing but data has no counters, but a change in it makes another build.
bool Compilation::hasCodeOrData() const {
  const auto is_code = [](const Function& function) { return !function.isDeclaration(); };
  const auto is_shared_data = [](const GlobalVariable& variable) {
    return !variable.isDeclarationForLinker() && !variable.hasLocalLinkage() &&
           !variable.hasAppendingLinkage();
  };
  return is_at_link_ || any_of(module(), is_code) || any_of(module().globals(), is_shared_data);
}

bool Compilation::wantsTwoBodies() const {
  const auto is_emitted = [](const Function& function) {
    return !function.isDeclarationForLinker();
  };
  return isForLto() && optimizes() && any_of(module(), is_emitted) && canHaveTwoBodies(module());
}

const UnitGlobals& Compilation::globals() {
  return globals_ ? *globals_ : globals_.emplace(unit_, directory_);
}

void Compilation::readDecisions() {
  unit_.description().set_has_decisions(true);
  for (Function& function : module()) {
    pathprof::readDecisions(unit_, function);
    if (function.size() > 1) front_end_graphs_.emplace_back(unit_.decisions(), function);
  }
}

void Compilation::removeLoopMarks() { removeOurLoopMarks(module()); }

void Compilation::followDecisions() {
  unit_.decisions().findOwners(unit_);
  unit_.decisions().copyConditions();
  for (GraphBefore& graph : std::exchange(front_end_graphs_, {})) graph.carryOver();
}

void Compilation::listFunctions() {
  unit_.description().set_pgo_needs_locations(optimizes() && hasLocationOnlyLoopMarks(module()));
  if (!unit_.description().has_lines()) addStandInLocations(module());
  unit_.addFunctions();
}

void Compilation::addProbes() { pathprof::addProbes(unit_); }

void Compilation::simplify() {
  functionAnalyses().clear();
  if (optimizes()) pgo_.simplify(unit_);
  unit_.addClones();
}

void Compilation::preinline() {
  unit_.description().set_preinlined(true);
  pgo_.preinline(unit_);
}

void Compilation::addClangsCounters() { pgo_.addClangsCounters(module()); }

void Compilation::countGraphs() { pathprof::countGraphs(unit_, functionAnalyses()); }

void Compilation::countEntries() { pathprof::countEntries(unit_); }

bool Compilation::clearWayForTailRecursion(Function& function) {
  pathprof::clearWayForTailRecursion(function);
  return true;
}

bool Compilation::promoteTripCounters(Function& function) {
  return pathprof::promoteTripCounters(unit_, function, functionAnalyses());
}

bool Compilation::promoteCounters(Function& function) {
  return pathprof::promoteCounters(unit_, function, functionAnalyses());
}

void Compilation::finishInlining() { pathprof::finishInlining(module(), analyses_); }

void Compilation::copyBodies() {
  countRemainingEntries(unit_);
  marked_bodies_.emplace(unit_, isForThinLto());
}

void Compilation::optimizeForCodeGeneration() {
  runLastOptimizations(module(), level_, analyses_, [this](FunctionPassManager& passes) {
    passes.addPass(CallbackPass<Function>([this](Function& function, FunctionAnalysisManager&) {
      return promoteCounters(function);
    }));
  });
}

void Compilation::setCopiesAside() {
  if (marked_bodies_) copies_aside_.emplace(module(), marked_bodies_->copies());
}

void Compilation::planFrames() { plans_ = planAllFrames(unit_, functionAnalyses()); }

void Compilation::findCallSlots() {
  if (!plans_) planFrames();  // This step was run alone.
  pathprof::findCallSlots(unit_, *plans_);
}

void Compilation::joinCounts() {
  CounterSums sums(unit_);
  for (Function& function : module()) {
    if (!function.isDeclaration()) pathprof::joinCounts(sums, function);
  }
}

void Compilation::addEstimates() { unit_.addEstimates(); }

void Compilation::makeDirectory() {
  if (!plans_) planFrames();  // This step was run alone.
  if (unit_.settings().hasTimers()) directory_ = pathprof::makeDirectory(unit_, *plans_);
}

void Compilation::takeFingerprint() {
  unit_.description().set_fingerprint(fingerprintOf(module(), unit_.description()));
}

void Compilation::priceProbes() {
  if (!plans_) planFrames();  // This step was run alone.
  pathprof::priceProbes(unit_, *plans_);
}

// It leaves the markers of functions with no frame, which count exactly.
void Compilation::lowerLight() {
  if (!plans_) planFrames();  // This step was run alone.
  if (!unit_.description().has_estimates()) addEstimates();
  if (plans_->empty()) return;
  listBulkCounters(unit_, *plans_);
  pathprof::lowerLight(unit_, globals(), *plans_, functionAnalyses());
  plans_->clear();
}

void Compilation::lowerMarkers() {
  if (!plans_) planFrames();  // This step was run alone.
  pathprof::lowerMarkers(unit_, globals(), *plans_);
}

void Compilation::addHooks() { pathprof::addHooks(module(), globals()); }

void Compilation::defineControls() { pathprof::defineControls(module(), globals()); }

void Compilation::shareSpills() {
  for (Function& function : module()) pathprof::shareSpills(function);
}

bool Compilation::splitLongBlocks(Function& function) {
  pathprof::splitLongBlocks(function);
  return true;
}

void Compilation::shieldAsmGoto() {
  for (Function& function : module()) shieldAsmGotoOutputs(function);
}

void Compilation::addRuntime() {
  constructor_ = &globals().addConstructor();
  if (isCompiling()) globals().addStubAndRuntime();  // At the link, the module has them.
}

void Compilation::joinBodies() {
  if (!marked_bodies_ || constructor_ == nullptr) return;  // This step was run alone.
  copies_aside_.reset();
  functionAnalyses().clear();
  marked_bodies_->join(*constructor_);
}

void Compilation::hideTargets() {
  for (Function& function : module()) hideTargetsOfProbes(function);
}

void Compilation::cleanUp() {
  removeMarkerDeclarations(module());
  // The link needs them. They cause no debug sections there, where other units may have real ones.
  const bool keeps_stand_ins = is_at_link_ || hasTwoBodies();
  if (!unit_.description().has_lines() && !keeps_stand_ins) removeStandInLocations(module());
}

}  // namespace pathprof
