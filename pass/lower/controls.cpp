#include "pass/lower/controls.h"

#include "pass/lower/hooks.h"

namespace pathprof {

using namespace llvm;

namespace {

using abi::Hook;

// A unit built without the plugin may call these functions too, and cannot define them. So the
// unit with `main` defines them all, and any other those that it uses.
void define(Module& module, const UnitGlobals& globals, StringRef name, std::optional<Hook> hook,
            bool returns) {
  IRBuilder<> builder(module.getContext());
  Function* function = module.getFunction(name);
  if (function == nullptr && definesMain(module)) {
    auto* type = FunctionType::get(returns ? builder.getInt32Ty() : builder.getVoidTy(), false);
    function =
        Function::createWithDefaultAttr(type, GlobalValue::ExternalLinkage, 0, name, &module);
  }
  if (function == nullptr || !function->isDeclaration()) return;
  function->setLinkage(GlobalValue::WeakAnyLinkage);
  function->setSubprogram(nullptr);
  function->setDoesNotThrow();
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", function));
  Value* result = hook ? callHook(builder, globals, *hook, nullptr, {}) : builder.getInt64(0);
  Type* type = function->getReturnType();
  if (type->isVoidTy()) {
    builder.CreateRetVoid();
  } else {
    builder.CreateRet(type->isIntegerTy() ? builder.CreateTrunc(result, type)
                                          : Constant::getNullValue(type));
  }
}

}  // namespace

void defineControls(Module& module, const UnitGlobals& globals) {
  define(module, globals, "__pathprof_dump", Hook::kDump, /*returns=*/true);
  define(module, globals, "__pathprof_reset", Hook::kReset, /*returns=*/false);
  // With -fprofile-instr-generate, these are compiler-rt's.
  if (any_of(module.globals(), [](auto& each) { return each.getName().starts_with("__profc_"); })) {
    return;
  }
  define(module, globals, "__llvm_profile_dump", Hook::kDumpAndStop, /*returns=*/true);
  define(module, globals, "__llvm_profile_write_file", Hook::kDump, /*returns=*/true);
  define(module, globals, "__llvm_profile_reset_counters", Hook::kReset, /*returns=*/false);
  define(module, globals, "__llvm_profile_set_filename", std::nullopt, /*returns=*/false);
}

}  // namespace pathprof
