#include "pass/plugin/by_name.h"

#include <functional>
#include <memory>
#include <optional>

#include <google/protobuf/text_format.h>

#include "pass/plugin/callback_pass.h"
#include "pass/plugin/steps.h"

namespace pathprof {

using namespace llvm;

namespace {

using Work = std::function<void(Compilation&)>;

void printDescription(Compilation& compilation) {
  std::string text;
  google::protobuf::TextFormat::PrintToString(compilation.unit().description(), &text);
  outs() << text;
  outs().flush();
}

// Returns none for a name that is not ours.
Work workNamed(StringRef name) {
  if (!name.consume_front("pathprof-")) return nullptr;
  if (name == "print") return printDescription;
  if (name == "list-functions") return [](Compilation&) {};  // It has run by then.
  if (const Step* step = findStep(name)) {
    return [step](Compilation& compilation) { runStep(*step, compilation); };
  }
  uint32_t count = 0;
  if (!name.consume_front("reserve<") || !name.consume_back(">") || name.getAsInteger(10, count)) {
    return nullptr;
  }
  return [count](Compilation& compilation) { compilation.unit().addCounters(count); };
}

bool begin(std::optional<Compilation>& compilation, Module& module, PassBuilder& builder,
           ModuleAnalysisManager& analyses) {
  Expected<Settings> settings = Settings::read();
  if (!settings) {
    module.getContext().emitError("pathprof: " + toString(settings.takeError()));
    return false;
  }
  compilation.emplace(module, std::move(*settings), builder, OptimizationLevel::O2, analyses);
  compilation->listFunctions();
  return true;
}

}  // namespace

void registerStepsByName(PassBuilder& builder) {
  const auto shared = std::make_shared<std::optional<Compilation>>();
  builder.registerPipelineParsingCallback(
      [=, &builder](StringRef name, ModulePassManager& passes,
                    ArrayRef<PassBuilder::PipelineElement> inner) {
        const Work work = workNamed(name);
        if (!work || !inner.empty()) return false;
        passes.addPass(
            CallbackPass<Module>([=, &builder](Module& module, ModuleAnalysisManager& analyses) {
              if (*shared || begin(*shared, module, builder, analyses)) work(**shared);
              return true;
            }));
        return true;
      });
}

}  // namespace pathprof
