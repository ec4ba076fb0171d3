#include "pass/link/before_link.h"

#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/Coroutines/CoroCleanup.h>
#include <llvm/Transforms/Coroutines/CoroSplit.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>

namespace pathprof {

using namespace llvm;

void finishInlining(Module& module, ModuleAnalysisManager& analyses) {
  for (Function& function : module) {
    if (function.hasAvailableExternallyLinkage()) function.deleteBody();
  }
  analyses.invalidate(module, PreservedAnalyses::none());
  ModulePassManager passes;
  if (any_of(module, std::mem_fn(&Function::isPresplitCoroutine))) {
    passes.addPass(createModuleToPostOrderCGSCCPassAdaptor(CoroSplitPass(/*OptimizeFrame=*/true)));
  }
  passes.addPass(CoroCleanupPass());
  passes.addPass(GlobalDCEPass());
  passes.run(module, analyses);
}

void runLastOptimizations(Module& module, OptimizationLevel level, ModuleAnalysisManager& analyses,
                          function_ref<void(FunctionPassManager&)> before_vectorizer) {
  // As linkers set them.
  PipelineTuningOptions tuning;
  tuning.LoopVectorization = tuning.SLPVectorization = level.getSpeedupLevel() > 1;
  PassBuilder builder(nullptr, tuning);
  builder.registerVectorizerStartEPCallback(
      [&](FunctionPassManager& passes, OptimizationLevel) { before_vectorizer(passes); });
  analyses.invalidate(module, PreservedAnalyses::none());
  builder.buildModuleOptimizationPipeline(level, ThinOrFullLTOPhase::FullLTOPreLink)
      .run(module, analyses);
}

}  // namespace pathprof
