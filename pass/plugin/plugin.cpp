// Hangs the stages of the pass in clang's pipeline, and checks that they can run there.
// The steps of each stage are listed in steps.cpp.
#include <memory>
#include <optional>

#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/ProfileData/InstrProf.h>

#include "pass/ir/llvm_versions.h"
#include "pass/plugin/blind_cache.h"
#include "pass/plugin/by_name.h"
#include "pass/plugin/callback_pass.h"
#include "pass/plugin/link_stages.h"
#include "pass/plugin/platform.h"
#include "pass/plugin/steps.h"

#include PATHPROF_PLUGIN_HEADER

namespace pathprof {

using namespace llvm;

namespace {

// Bitcode can be compiled again.
constexpr StringLiteral kDoneMark = "pathprof.instrumented";

bool hasClangsCounters(const Module& module) {
  return any_of(module.globals(), [](const GlobalVariable& variable) {
    return variable.getName().starts_with(getInstrProfCountersVarPrefix());
  });
}

bool usesClangsProfile(const Module& module) {
  return module.getProfileSummary(/*IsCS=*/false) != nullptr;
}

void refuse(Module& module, StringRef flag) {
  module.getContext().emitError(
      "pathprof: cannot be combined with " + flag +
      ", whose profile would not match the instrumented code; train with the plugin alone, and "
      "build the release with -fprofile-use alone");
}

// Holds a module's compilation from the first stage to the last. There is none if it is refused.
class Instrumenter {
 public:
  // A link never comes here, so it instruments no unit that was compiled without the plugin.
  void start(Module& module, PassBuilder& builder, OptimizationLevel level,
             ModuleAnalysisManager& analyses) {
    if (module.getNamedMetadata(kDoneMark) != nullptr) return;
    module.getOrInsertNamedMetadata(kDoneMark);
    if (const std::string why = whyUnsupported(tripleOf(module)); !why.empty()) {
      return module.getContext().diagnose(DiagnosticInfoInlineAsm(0, why, DS_Warning));
    }
    Expected<Settings> settings = Settings::read();
    if (!settings)
      return module.getContext().emitError("pathprof: " + toString(settings.takeError()));
    warnOfBlindCache(module);
    compilation_.emplace(module, std::move(*settings), builder, level, analyses);
    runStage(Stage::kStart, *compilation_);
  }

  void begin(Module& module, ThinOrFullLTOPhase phase) {
    if (!compilation_) return;
    // At -O0 clang's IR counters come before ours.
    if (isIRPGOFlagSet(&module) && hasClangsCounters(module)) {
      compilation_.reset();
      return refuse(module, "-fprofile-generate");
    }

    compilation_->setPhase(phase);
    front_end_counts_ = hasClangsCounters(module);
    front_end_profile_ = usesClangsProfile(module);
    if (front_end_counts_ || front_end_profile_) {
      compilation_->unit().description().set_pgo_obstacle(
          std::string("it was compiled with -fprofile-instr-") +
          (front_end_counts_ ? "generate" : "use") + ", which changes what gets inlined");
    }
    runStage(Stage::kEarly, *compilation_);
  }

  bool beforeVectorizer(Function& function) {
    return compilation_ && runStage(Stage::kBeforeVectorizer, *compilation_, function);
  }

  void end(Module& module) {
    if (!compilation_) return;
    const bool counts = hasClangsCounters(module) && !front_end_counts_;
    if (counts || (usesClangsProfile(module) && !front_end_profile_)) {
      refuse(module, counts ? "-fprofile-generate" : "-fprofile-use");
    }
    runStage(Stage::kLast, *compilation_);
    compilation_.reset();
  }

 private:
  std::optional<Compilation> compilation_;
  bool front_end_counts_ = false;
  bool front_end_profile_ = false;
};

void registerStages(PassBuilder& builder) {
  const auto instrumenter = std::make_shared<Instrumenter>();
  builder.registerPipelineStartEPCallback(
      [=, &builder](ModulePassManager& passes, OptimizationLevel level) {
        passes.addPass(
            CallbackPass<Module>([=, &builder](Module& module, ModuleAnalysisManager& analyses) {
              instrumenter->start(module, builder, level, analyses);
              return false;
            }));
      });
  builder.registerPipelineEarlySimplificationEPCallback(
      [=](ModulePassManager& passes, OptimizationLevel, auto... phase) {
        passes.addPass(CallbackPass<Module>([=](Module& module, ModuleAnalysisManager&) {
          instrumenter->begin(module, ltoPhase(module, phase...));
          return true;
        }));
      });
  builder.registerVectorizerStartEPCallback([=](FunctionPassManager& passes, OptimizationLevel) {
    passes.addPass(CallbackPass<Function>([=](Function& function, FunctionAnalysisManager&) {
      return instrumenter->beforeVectorizer(function);
    }));
  });
  builder.registerOptimizerLastEPCallback([=](ModulePassManager& passes, auto...) {
    passes.addPass(CallbackPass<Module>([=](Module& module, ModuleAnalysisManager&) {
      instrumenter->end(module);
      return true;
    }));
  });
}

void registerAll(PassBuilder& builder) {
  registerLinkStages(builder);
  registerStages(builder);
  registerStepsByName(builder);
}

}  // namespace
}  // namespace pathprof

extern "C" [[gnu::visibility("default")]] llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "pathprof", PATHPROF_VERSION, pathprof::registerAll};
}
