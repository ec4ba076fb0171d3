// Hangs the two halves of the pass in clang's pipeline, and checks that they can run there.
#include <memory>

#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/ProfileData/InstrProf.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>

#include "pass/hot_calls.h"
#include "pass/llvm_versions.h"
#include "pass/lower_markers.h"
#include "pass/machine.h"
#include "pass/place_markers.h"
#include "pass/promotion.h"

#include PATHPROF_PLUGIN_HEADER

namespace pathprof {

using namespace llvm;

namespace {

// A module can pass through the pipeline twice: as a fat LTO object, or again at link time.
constexpr StringLiteral kDoneMark = "pathprof.instrumented";

FunctionAnalysisManager& functionAnalyses(Module& module, ModuleAnalysisManager& analyses) {
  return analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager();
}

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

// One module's way through the pipeline.
class Instrumenter {
 public:
  void begin(Module& module, PgoPipeline pipeline, OptimizationLevel level,
             ModuleAnalysisManager& analyses) {
    if (module.getNamedMetadata(kDoneMark) != nullptr) return;
    module.getOrInsertNamedMetadata(kDoneMark);
    if (!isSupported(tripleOf(module))) {
      const std::string text =
          "pathprof supports x86-64 Linux; not instrumenting for " + tripleOf(module).str();
      return module.getContext().diagnose(DiagnosticInfoInlineAsm(0, text, DS_Warning));
    }
    Expected<Settings> settings = Settings::read();
    if (!settings)
      return module.getContext().emitError("pathprof: " + toString(settings.takeError()));

    // At -O0 clang's IR counters come before ours.
    if (isIRPGOFlagSet(&module) && hasClangsCounters(module)) {
      return refuse(module, "-fprofile-generate");
    }

    unit_ = std::make_unique<Unit>(module, std::move(*settings));
    front_end_counts_ = hasClangsCounters(module);
    front_end_profile_ = usesClangsProfile(module);
    if (front_end_counts_ || front_end_profile_) {
      unit_->description().set_pgo_obstacle(std::string("it was compiled with -fprofile-instr-") +
                                            (front_end_counts_ ? "generate" : "use") +
                                            ", which changes what gets inlined");
    }
    placeMarkers(*unit_, pipeline, level, functionAnalyses(module, analyses));
  }

  bool afterInliner(Module& module, ModuleAnalysisManager& analyses) {
    if (unit_ == nullptr) return false;
    if (inlineHotCalls(*unit_, functionAnalyses(module, analyses))) {
      GlobalDCEPass().run(module, analyses);
    }
    return true;
  }

  bool beforeVectorizer(Function& function, FunctionAnalysisManager& analyses) {
    return unit_ != nullptr && promoteCounters(*unit_, function, analyses);
  }

  void end(Module& module, ModuleAnalysisManager& analyses) {
    if (unit_ == nullptr) return;
    const bool counts = hasClangsCounters(module) && !front_end_counts_;
    if (counts || (usesClangsProfile(module) && !front_end_profile_)) {
      refuse(module, counts ? "-fprofile-generate" : "-fprofile-use");
    }
    lowerMarkers(*unit_, functionAnalyses(module, analyses));
    unit_.reset();
  }

 private:
  std::unique_ptr<Unit> unit_;
  bool front_end_counts_ = false;
  bool front_end_profile_ = false;
};

template <typename IR>
class Step : public PassInfoMixin<Step<IR>> {
 public:
  using Work = std::function<bool(IR&, AnalysisManager<IR>&)>;
  explicit Step(Work work) : work_(std::move(work)) {}

  PreservedAnalyses run(IR& code, AnalysisManager<IR>& analyses) {
    return work_(code, analyses) ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }
  static StringRef name() { return "pathprof"; }
  static bool isRequired() { return std::is_same_v<IR, Module>; }

 private:
  Work work_;
};

void registerSteps(PassBuilder& builder) {
  const auto instrumenter = std::make_shared<Instrumenter>();
  builder.registerPipelineEarlySimplificationEPCallback(
      [=, &builder](ModulePassManager& passes, OptimizationLevel level, auto... phase) {
        passes.addPass(Step<Module>([=, &builder](Module& module, ModuleAnalysisManager& analyses) {
          instrumenter->begin(module, {builder, level, ltoPhase(module, phase...), analyses}, level,
                              analyses);
          return true;
        }));
      });
  builder.registerOptimizerEarlyEPCallback(
      [=](ModulePassManager& passes, OptimizationLevel level, auto...) {
        if (level.getSpeedupLevel() < 2) return;
        passes.addPass(Step<Module>([=](Module& module, ModuleAnalysisManager& analyses) {
          return instrumenter->afterInliner(module, analyses);
        }));
      });
  // Inlining has by now left more loops without calls.
  builder.registerVectorizerStartEPCallback([=](FunctionPassManager& passes, OptimizationLevel) {
    passes.addPass(Step<Function>([=](Function& function, FunctionAnalysisManager& analyses) {
      return instrumenter->beforeVectorizer(function, analyses);
    }));
  });
  builder.registerOptimizerLastEPCallback(
      [=](ModulePassManager& passes, OptimizationLevel, auto...) {
        passes.addPass(Step<Module>([=](Module& module, ModuleAnalysisManager& analyses) {
          instrumenter->end(module, analyses);
          return true;
        }));
      });
}

}  // namespace
}  // namespace pathprof

extern "C" [[gnu::visibility("default")]] llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "pathprof", PATHPROF_VERSION, pathprof::registerSteps};
}
