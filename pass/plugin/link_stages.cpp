#include "pass/plugin/link_stages.h"

#include <memory>

#include <llvm/Transforms/IPO/GlobalDCE.h>

#include "pass/link/linked_units.h"
#include "pass/link/virtual_calls.h"
#include "pass/optimize/promotion.h"
#include "pass/plugin/callback_pass.h"
#include "pass/plugin/steps.h"

namespace pathprof {

using namespace llvm;

namespace {

// A linker makes one pipeline, and so one of these, for each module. They share nothing.
class LinkStages : public std::enable_shared_from_this<LinkStages> {
 public:
  explicit LinkStages(PassBuilder& builder) : builder_(builder) {}

  // Where nothing will be optimised, the lowered bodies are the better ones.
  void addFirst(ModulePassManager& passes, OptimizationLevel level) {
    if (level == OptimizationLevel::O0) return;
    passes.addPass(CallbackPass<Module>(
        [self = shared_from_this()](Module& module, ModuleAnalysisManager& analyses) {
          return self->takeUp(module, analyses);
        }));
  }

  void addPromotion(FunctionPassManager& passes) {
    passes.addPass(CallbackPass<Function>(
        [self = shared_from_this()](Function& function, FunctionAnalysisManager& analyses) {
          Unit* whole = self->units_ != nullptr ? self->units_->wholeFor(function) : nullptr;
          return whole != nullptr && promoteCounters(*whole, function, analyses);
        }));
  }

  void addLast(ModulePassManager& passes, OptimizationLevel level) {
    passes.addPass(CallbackPass<Module>(
        [self = shared_from_this(), level](Module& module, ModuleAnalysisManager& analyses) {
          return self->lower(module, level, analyses);
        }));
  }

  bool is_full_lto = false;

 private:
  bool takeUp(Module& module, ModuleAnalysisManager& analyses) {
    if (units_ != nullptr) return false;
    units_ = LinkedUnits::takeUp(module);
    if (units_ == nullptr) return false;
    for (Function& function : module) nameTargetsOfDirectCalls(function);
    analyses.invalidate(module, PreservedAnalyses::none());
    GlobalDCEPass().run(module, analyses);
    return true;
  }

  bool lower(Module& module, OptimizationLevel level, ModuleAnalysisManager& analyses) {
    if (units_ == nullptr) return false;
    analyses.invalidate(module, PreservedAnalyses::none());
    units_->forEachUnit([&](const Unit::Saved& saved, LinkedUnits::Adopt adopt) {
      Compilation compilation(module, saved, builder_, level, analyses);
      adopt(compilation.unit());
      runStage(Stage::kLast, compilation);
    });
    units_.reset();
    return true;
  }

  PassBuilder& builder_;
  std::unique_ptr<LinkedUnits> units_;
};

}  // namespace

void registerLinkStages(PassBuilder& builder) {
  const auto stages = std::make_shared<LinkStages>(builder);
  const auto first = [=](ModulePassManager& passes, OptimizationLevel level, auto...) {
    stages->addFirst(passes, level);
  };
  const auto last = [=](ModulePassManager& passes, OptimizationLevel level, auto...) {
    stages->addLast(passes, level);
  };

  // A ThinLTO back end begins at the first of these, and the machine code of a fat object at the
  // second.
  builder.registerPipelineEarlySimplificationEPCallback(first);
  builder.registerOptimizerEarlyEPCallback(first);
  builder.registerVectorizerStartEPCallback(
      [=](FunctionPassManager& passes, OptimizationLevel) { stages->addPromotion(passes); });
  builder.registerOptimizerLastEPCallback(last);

  builder.registerFullLinkTimeOptimizationEarlyEPCallback(
      [=](ModulePassManager& passes, OptimizationLevel level) {
        stages->is_full_lto = true;
        first(passes, level);
      });
  // Full LTO comes here after making virtual calls direct, and again after inlining. Before LLVM 20
  // it has no place nearer to its vectoriser.
  builder.registerPeepholeEPCallback([=](FunctionPassManager& passes, OptimizationLevel) {
    if (!stages->is_full_lto) return;
    passes.addPass(CallbackPass<Function>([](Function& function, FunctionAnalysisManager&) {
      return nameTargetsOfDirectCalls(function);
    }));
    stages->addPromotion(passes);
  });
  builder.registerFullLinkTimeOptimizationLastEPCallback(last);
}

}  // namespace pathprof
