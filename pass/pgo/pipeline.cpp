#include "pass/pgo/pipeline.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/ValueHandle.h>
#include <llvm/ProfileData/InstrProf.h>
#include <llvm/Transforms/IPO/CalledValuePropagation.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>
#include <llvm/Transforms/IPO/GlobalOpt.h>
#include <llvm/Transforms/IPO/Inliner.h>
#include <llvm/Transforms/IPO/SCCP.h>
#include <llvm/Transforms/InstCombine/InstCombine.h>
#include <llvm/Transforms/Instrumentation/PGOInstrumentation.h>
#include <llvm/Transforms/Scalar/EarlyCSE.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Scalar/SimplifyCFG.h>
#include <llvm/Transforms/Utils/Mem2Reg.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "pass/decide/follow.h"
#include "pass/ir/inlining.h"
#include "pass/pgo/lost_copies.h"

namespace pathprof {

using namespace llvm;

namespace {

constexpr int kPreinlineThreshold = 75;
constexpr int kPreinlineHintThreshold = 325;

// clang numbers its counters by branch odds, so those must be as fresh as they are in its pipeline.
// Stale ones can give the counters another order under the same hash.
constexpr bool kForgetsAnalyses = true;

SimplifyCFGPass simplifyCfg() {
  return SimplifyCFGPass(SimplifyCFGOptions().convertSwitchRangeToICmp(true));
}

FunctionPassManager followed(Unit& unit, FunctionPassManager passes) {
  FunctionPassManager wrapped;
  wrapped.addPass(FollowDecisions(unit.decisions(), std::move(passes)));
  return wrapped;
}

// Runs on each function straight after the inliner, and sees which of its calls are gone. That
// finds even the callees that leave no instruction behind.
class NoteInlinedCalls : public PassInfoMixin<NoteInlinedCalls> {
 public:
  explicit NoteInlinedCalls(Unit& unit) : unit_(&unit) {
    for (Function& caller : unit.module()) {
      for (Instruction& instruction : instructions(caller)) {
        const auto* call = dyn_cast<CallBase>(&instruction);
        if (call == nullptr || call->getCalledFunction() == nullptr) continue;
        const std::optional<uint32_t> callee = unit.indexOf(*call->getCalledFunction());
        if (callee) calls_[&caller].emplace_back(&instruction, *callee);
      }
    }
  }

  PreservedAnalyses run(Function& function, FunctionAnalysisManager& /*analyses*/) {
    for (const auto& [call, callee] : std::exchange(calls_[&function], {})) {
      if (call == nullptr) note(callee);
    }
    // The list misses calls that were indirect or came with an inlined function. Their callees show
    // in the locations.
    for (const Instruction& instruction : instructions(function)) {
      if (copyOf(instruction) == nullptr) continue;
      note(unit_->indexOf(*locationOf(instruction)->getScope()->getSubprogram()));
    }
    return PreservedAnalyses::all();
  }

 private:
  void note(uint32_t callee) {
    unit_->notePreinlined(callee);
    if (!unit_->isSubstantial(callee)) unit_->function(callee).set_partial(true);
  }

  Unit* unit_;
  DenseMap<const Function*, std::vector<std::pair<WeakVH, uint32_t>>> calls_;
};

}  // namespace

void PgoPipeline::simplify(Unit& unit) {
  const bool specialize = !level_.isOptimizingForSize() && phase_ == ThinOrFullLTOPhase::None;
  ModulePassManager passes;
  passes.addPass(IPSCCPPass(IPSCCPOptions(specialize)));
  passes.addPass(CalledValuePropagationPass());
  passes.addPass(GlobalOptPass());
  FunctionPassManager values, clean_up;
  values.addPass(PromotePass());
  values.addPass(InstCombinePass());
  builder_.invokePeepholeEPCallbacks(values, level_);
  clean_up.addPass(FollowDecisions(unit.decisions(), std::move(values)));
  clean_up.addPass(FollowDecisions(unit.decisions(), simplifyCfg()));
  passes.addPass(createModuleToFunctionPassAdaptor(std::move(clean_up), kForgetsAnalyses));
  passes.run(unit.module(), analyses_);
}

void PgoPipeline::preinline(Unit& unit) {
  InlineParams parameters;
  parameters.DefaultThreshold = kPreinlineThreshold;
  parameters.HintThreshold =
      level_.isOptimizingForSize() ? kPreinlineThreshold : kPreinlineHintThreshold;
  ModuleInlinerWrapperPass inliner(parameters, /*MandatoryFirst=*/true,
                                   InlineContext{phase_, InlinePass::EarlyInliner});
  FunctionPassManager values, flow, clean_up;
  values.addPass(SROAPass(SROAOptions::ModifyCFG));
  values.addPass(EarlyCSEPass());
  flow.addPass(simplifyCfg());
  flow.addPass(InstCombinePass());
  builder_.invokePeepholeEPCallbacks(flow, level_);
  clean_up.addPass(NoteInlinedCalls(unit));
  clean_up.addPass(NoteLostCopies(unit, followed(unit, std::move(values))));
  clean_up.addPass(NoteLostCopies(unit, followed(unit, std::move(flow))));
  inliner.getPM().addPass(createCGSCCToFunctionPassAdaptor(std::move(clean_up), kForgetsAnalyses));

  ModulePassManager passes;
  passes.addPass(std::move(inliner));
  passes.addPass(GlobalDCEPass());
  passes.run(unit.module(), analyses_);
}

void PgoPipeline::addClangsCounters(Module& module) {
  const StringRef version_name = INSTR_PROF_QUOTE(INSTR_PROF_RAW_VERSION_VAR);
  ModulePassManager passes;
  passes.addPass(PGOInstrumentationGen());
  passes.run(module, analyses_);
  // PGOInstrumentationGen also defines this variable. It would tell compiler-rt, if that is linked,
  // that the program has clang's IR counters, so it is removed.
  if (GlobalVariable* version = module.getNamedGlobal(version_name)) {
    removeFromUsedLists(module, [&](Constant* used) { return used == version; });
    if (Comdat* comdat = version->getComdat()) {
      version->setComdat(nullptr);
      module.getComdatSymbolTable().erase(comdat->getName());
    }
    version->removeDeadConstantUsers();
    version->eraseFromParent();
  }
}

}  // namespace pathprof
