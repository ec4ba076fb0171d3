#include "pass/lower/controls.h"

#include "pass/lower/hooks.h"

namespace pathprof {

using namespace llvm;

namespace {

using abi::Hook;

enum class Result : uint8_t {
  kAnswer,   // The hook's.
  kZero,     // Or null.
  kFailure,  // -1
};

struct Control {
  StringRef name;
  StringRef type;  // The result and then the parameters: void, int, long or pointer.
  std::optional<Hook> hook;
  Result result;
};

constexpr Control kOwnControls[] = {
    {"__pathprof_dump", "i", Hook::kDump, Result::kAnswer},
    {"__pathprof_reset", "v", Hook::kReset, Result::kZero},
};

// Those that compiler-rt offers to programs. The rest expose its raw format and its sections.
constexpr Control kClangsControls[] = {
    {"__llvm_profile_dump", "i", Hook::kDumpAndStop, Result::kAnswer},
    {"__llvm_profile_write_file", "i", Hook::kDump, Result::kAnswer},
    {"__llvm_profile_set_dumped", "v", Hook::kStop, Result::kZero},
    {"__llvm_profile_reset_counters", "v", Hook::kReset, Result::kZero},
    {"__llvm_profile_set_filename", "vp", Hook::kSetFile, Result::kZero},
    {"__llvm_profile_get_filename", "p", Hook::kGetFile, Result::kAnswer},
    {"__llvm_profile_get_path_prefix", "p", Hook::kGetFile, Result::kAnswer},

    // What these ask for is so already.
    {"__llvm_profile_initialize_file", "v", std::nullopt, Result::kZero},
    {"__llvm_profile_register_write_file_atexit", "i", std::nullopt, Result::kZero},
    {"__llvm_profile_is_continuous_mode_enabled", "i", std::nullopt, Result::kZero},
    {"__llvm_profile_disable_continuous_mode", "v", std::nullopt, Result::kZero},

    {"__llvm_profile_enable_continuous_mode", "v", Hook::kUnsupported, Result::kZero},
    {"__llvm_profile_set_file_object", "ipi", Hook::kUnsupported, Result::kFailure},
    {"__llvm_profile_get_size_for_buffer", "l", Hook::kUnsupported, Result::kZero},
    {"__llvm_profile_write_buffer", "ip", Hook::kUnsupported, Result::kFailure},
    {"__llvm_profile_check_compatibility", "ipl", Hook::kUnsupported, Result::kFailure},
    {"__llvm_profile_merge_from_buffer", "ipl", Hook::kUnsupported, Result::kFailure},
    {"__llvm_orderfile_dump", "i", Hook::kUnsupported, Result::kFailure},
};

class Controls {
 public:
  Controls(Module& module, const UnitGlobals& globals)
      : module_(module), globals_(globals), builder_(module.getContext()) {}

  // A unit built without the plugin may call these too, and cannot define them. So the unit with
  // `main` defines them all, and any other those that it uses.
  void defineAll(ArrayRef<Control> controls) {
    for (const Control& control : controls) {
      Function* function = module_.getFunction(control.name);
      if (function == nullptr && definesMain(module_)) {
        FunctionType* type = typeOf(control);
        function = Function::createWithDefaultAttr(type, GlobalValue::ExternalLinkage, 0,
                                                   control.name, &module_);
        function->addFnAttr(Attribute::MinSize);
      }
      if (function != nullptr && function->isDeclaration()) define(*function, control);
    }
  }

  // compiler-rt's own objects ask for some of these, and must get them from each other. So they
  // are defined only where the program calls them.
  void defineTheRest() {
    for (Function& function : module_) {
      const StringRef name = function.getName();
      if (!function.isDeclaration() || function.use_empty()) continue;
      if (name == "__llvm_profile_initialize") {
        define(function, {name, "", std::nullopt, Result::kZero});
      } else if (name.starts_with("__llvm_profile_") || name.starts_with("__llvm_orderfile_")) {
        const bool gives_status = name.contains("_write_");
        define(function,
               {name, "", Hook::kUnsupported, gives_status ? Result::kFailure : Result::kZero});
      }
    }
  }

 private:
  FunctionType* typeOf(const Control& control) {
    Type* const known[] = {builder_.getVoidTy(), builder_.getInt32Ty(), builder_.getInt64Ty(),
                           builder_.getPtrTy()};
    SmallVector<Type*> types;
    for (const char letter : control.type) types.push_back(known[StringRef("vilp").find(letter)]);
    return FunctionType::get(types[0], ArrayRef(types).drop_front(), false);
  }

  SmallVector<Value*> argumentsOf(Function& function, Hook hook) {
    if (hook == Hook::kSetFile && !function.arg_empty()) return {function.getArg(0)};
    if (hook == Hook::kGetFile) return {builder_.getInt64(function.getName().ends_with("prefix"))};
    if (hook != Hook::kUnsupported) return {};
    return {globals_.addText(function.getName(), "name"), globals_.addZeros(1, "has_said")};
  }

  void define(Function& function, const Control& control) {
    function.setLinkage(GlobalValue::WeakAnyLinkage);
    function.setSubprogram(nullptr);
    function.setDoesNotThrow();
    builder_.SetInsertPoint(BasicBlock::Create(module_.getContext(), "", &function));
    Value* result = builder_.getInt64(control.result == Result::kFailure ? -1 : 0);
    if (const std::optional<Hook> hook = control.hook) {
      Value* answer = callHook(builder_, globals_, *hook, nullptr, argumentsOf(function, *hook));
      if (control.result == Result::kAnswer) result = answer;
    }
    Type* type = function.getReturnType();
    if (type->isVoidTy()) {
      builder_.CreateRetVoid();
    } else if (type->isPointerTy()) {
      builder_.CreateRet(builder_.CreateIntToPtr(result, type));
    } else {
      builder_.CreateRet(type->isIntegerTy() ? builder_.CreateSExtOrTrunc(result, type)
                                             : Constant::getNullValue(type));
    }
  }

  Module& module_;
  const UnitGlobals& globals_;
  IRBuilder<> builder_;
};

}  // namespace

void defineControls(Module& module, const UnitGlobals& globals) {
  Controls controls(module, globals);
  controls.defineAll(kOwnControls);
  // With -fprofile-instr-generate, compiler-rt is there to define its own.
  if (any_of(module.globals(), [](auto& each) { return each.getName().starts_with("__profc_"); })) {
    return;
  }
  controls.defineAll(kClangsControls);
  controls.defineTheRest();
}

}  // namespace pathprof
