#include "pass/lower/hooks.h"

#include <sys/syscall.h>

#include <llvm/IR/IRBuilder.h>

#include "pass/ir/edges.h"
#include "pass/ir/markers.h"

namespace pathprof {

using namespace llvm;

namespace {

using abi::Hook;

struct Watched {
  Hook hook;
  std::initializer_list<const char*> functions;
};

class Hooks {
 public:
  Hooks(Module& module, const UnitGlobals& globals) : module_(module), globals_(globals) {}

  void watchCalls() {
    const Watched all[] = {
        {Hook::kExit, {"exit"}},
        {Hook::kImmediateExit, {"_exit", "_Exit"}},
        {Hook::kExec,
         {"execl", "execle", "execlp", "execv", "execve", "execveat", "execvp", "execvpe",
          "fexecve"}},
        {Hook::kDaemon, {"daemon"}},
        {Hook::kLoseAccess,
         {"setuid", "seteuid", "setreuid", "setresuid", "setfsuid", "setgid", "setegid", "setregid",
          "setresgid", "chroot"}},
        {Hook::kRaise, {"raise", "kill", "pthread_kill"}},
        {Hook::kAbort, {"abort", "__assert_fail"}},
        {Hook::kSigaction, {"sigaction"}},
        {Hook::kSignal, {"signal", "bsd_signal", "sysv_signal", "__sysv_signal", "sigset"}},
        {Hook::kSigaltstack, {"sigaltstack"}},
        {Hook::kUnloaded, {"dlclose"}},
    };
    for (const auto& [hook, functions] : all) {
      for (const char* name : functions) {
        for (CallBase* call : callsOf(name)) watch(*call, hook);
      }
    }
    for (CallBase* call : callsOf("_Fork")) watchFork(*call);
    for (CallBase* call : callsOf("clone")) {
      // clone(function, stack, flags, argument)
      if (call->arg_size() < 4 || !argument(*call, 0)->getType()->isPointerTy()) continue;
      watchFork(*call, argument(*call, 2), &call->getArgOperandUse(0));
    }
    for (CallBase* call : callsOf("syscall")) watchSystemCall(*call);
  }

  void defineControls() {
    define("__pathprof_dump", Hook::kDump, /*returns=*/true);
    define("__pathprof_reset", Hook::kReset, /*returns=*/false);
    // With -fprofile-instr-generate, these are compiler-rt's.
    if (any_of(module_.globals(),
               [](auto& each) { return each.getName().starts_with("__profc_"); })) {
      return;
    }
    define("__llvm_profile_dump", Hook::kDumpAndStop, /*returns=*/true);
    define("__llvm_profile_write_file", Hook::kDump, /*returns=*/true);
    define("__llvm_profile_reset_counters", Hook::kReset, /*returns=*/false);
    define("__llvm_profile_set_filename", std::nullopt, /*returns=*/false);
  }

  void guardResolvers() {
    auto* type = FunctionType::get(Type::getVoidTy(module_.getContext()), false);
    SmallPtrSet<Function*, 4> done;
    for (GlobalIFunc& ifunc : module_.ifuncs()) {
      Function* resolver = ifunc.getResolverFunction();
      if (resolver == nullptr || resolver->isDeclaration() ||
          resolver->hasFnAttribute(Attribute::Naked) || !done.insert(resolver).second) {
        continue;
      }
      IRBuilder<> builder(afterAllocas(*resolver));
      builder.CreateCall(globals_.stubFunction(PATHPROF_STUB("begin_resolver"), type));
      for (BasicBlock& block : *resolver) {
        if (!isa<ReturnInst>(block.back())) continue;
        if (CallInst* tail = block.getTerminatingMustTailCall()) tail->setTailCall(false);
        builder.SetInsertPoint(&block.back());
        builder.CreateCall(globals_.stubFunction(PATHPROF_STUB("end_resolver"), type));
      }
    }
  }

 private:
  // A function of the program's own that has one of these names is not libc's.
  std::vector<CallBase*> callsOf(StringRef name) const {
    std::vector<CallBase*> calls;
    Function* function = module_.getFunction(name);
    if (function == nullptr || !function->isDeclaration()) return calls;
    for (const Use& use : function->uses()) {
      auto* call = dyn_cast<CallBase>(use.getUser());
      if (call != nullptr && call->isCallee(&use)) calls.push_back(call);
    }
    return calls;
  }

  static Value* argument(const CallBase& call, unsigned index) {
    return index < call.arg_size() ? call.getArgOperand(index) : nullptr;
  }

  Value* callHook(IRBuilderBase& builder, Hook hook, Value* first = nullptr,
                  Value* second = nullptr) {
    Type* word = builder.getInt64Ty();
    const auto as_word = [&](Value* value) -> Value* {
      if (value == nullptr || !value->getType()->isIntOrPtrTy()) return builder.getInt64(0);
      return value->getType()->isPointerTy() ? builder.CreatePtrToInt(value, word)
                                             : builder.CreateSExtOrTrunc(value, word);
    };
    auto* type = FunctionType::get(word, {builder.getInt32Ty(), word, word}, false);
    return builder.CreateCall(
        globals_.stubFunction(PATHPROF_STUB("hook"), type),
        {builder.getInt32(static_cast<uint32_t>(hook)), as_word(first), as_word(second)});
  }

  static Instruction* placeAfter(CallBase& call) {
    if (auto* invoke = dyn_cast<InvokeInst>(&call)) {
      return placeOnEdge(*invoke->getParent(), *invoke->getNormalDest());
    }
    cast<CallInst>(call).setTailCall(false);
    return call.getNextNode();
  }

  void watch(CallBase& call, Hook hook) {
    IRBuilder<> builder(&call);
    if (hook == Hook::kSignal) return hideOldHandler(call);
    if (hook == Hook::kSigaction || hook == Hook::kSigaltstack) {
      Value* old = argument(call, hook == Hook::kSigaction ? 2 : 1);
      if (old == nullptr || !call.getType()->isIntegerTy()) return;
      builder.SetInsertPoint(placeAfter(call));
      Value* filled = builder.CreateSelect(builder.CreateIsNull(&call), old,
                                           Constant::getNullValue(old->getType()));
      callHook(builder, hook, argument(call, 0), filled);
      return;
    }
    if (hook == Hook::kUnloaded) builder.SetInsertPoint(placeAfter(call));
    // kill and pthread_kill take the signal last.
    callHook(builder, hook, argument(call, hook == Hook::kRaise ? call.arg_size() - 1 : 0));
    if (hook != Hook::kExec && hook != Hook::kDaemon) return;
    builder.SetInsertPoint(placeAfter(call));
    callHook(builder, Hook::kExecFailed);
  }

  void watchFork(CallBase& call, Value* flags = nullptr, Use* function = nullptr) {
    if (!call.getType()->isIntegerTy()) return;
    IRBuilder<> builder(&call);
    Value* to_run = callHook(builder, Hook::kBeforeFork, flags,
                             function != nullptr ? function->get() : nullptr);
    if (function != nullptr) function->set(builder.CreateIntToPtr(to_run, builder.getPtrTy()));
    builder.SetInsertPoint(placeAfter(call));
    callHook(builder, Hook::kAfterFork, flags, &call);
  }

  void watchSystemCall(CallBase& call) {
    const auto* number = dyn_cast_or_null<ConstantInt>(argument(call, 0));
    if (number == nullptr) return;
    IRBuilder<> builder(&call);
    if (number->equalsInt(SYS_exit_group))
      callHook(builder, Hook::kImmediateExit, argument(call, 1));
    if (number->equalsInt(SYS_execve) || number->equalsInt(SYS_execveat)) watch(call, Hook::kExec);
    if (number->equalsInt(SYS_fork)) watchFork(call);
    if (number->equalsInt(SYS_clone)) watchFork(call, argument(call, 1));
  }

  void hideOldHandler(CallBase& call) {
    if (!call.getType()->isPointerTy() || !isa<CallInst>(call)) return;
    const SmallVector<Use*> uses(make_pointer_range(call.uses()));
    IRBuilder<> builder(placeAfter(call));
    Value* seen = builder.CreateIntToPtr(callHook(builder, Hook::kSignal, argument(call, 0), &call),
                                         call.getType());
    for (Use* use : uses) use->set(seen);
  }

  // A unit built without the plugin may call these functions too, and cannot define them. So the
  // unit with `main` defines them all, and any other those that it uses.
  void define(StringRef name, std::optional<Hook> hook, bool returns) {
    IRBuilder<> builder(module_.getContext());
    Function* function = module_.getFunction(name);
    if (function == nullptr && definesMain(module_)) {
      auto* type = FunctionType::get(returns ? builder.getInt32Ty() : builder.getVoidTy(), false);
      function =
          Function::createWithDefaultAttr(type, GlobalValue::ExternalLinkage, 0, name, &module_);
    }
    if (function == nullptr || !function->isDeclaration()) return;
    function->setLinkage(GlobalValue::WeakAnyLinkage);
    function->setSubprogram(nullptr);
    function->setDoesNotThrow();
    builder.SetInsertPoint(BasicBlock::Create(module_.getContext(), "", function));
    Value* result = hook ? callHook(builder, *hook) : builder.getInt64(0);
    Type* type = function->getReturnType();
    if (type->isVoidTy()) {
      builder.CreateRetVoid();
    } else {
      builder.CreateRet(type->isIntegerTy() ? builder.CreateTrunc(result, type)
                                            : Constant::getNullValue(type));
    }
  }

  Module& module_;
  const UnitGlobals& globals_;
};

}  // namespace

void addHooks(Module& module, const UnitGlobals& globals) {
  Hooks hooks(module, globals);
  hooks.watchCalls();
  hooks.defineControls();
  hooks.guardResolvers();
}

}  // namespace pathprof
