#include "pass/lower/hooks.h"

#include <sys/prctl.h>

#include <llvm/IR/InstIterator.h>

#include "pass/ir/edges.h"
#include "pass/ir/markers.h"
#include "pass/target/processor.h"
#include "pass/target/system_calls.h"

namespace pathprof {

using namespace llvm;

namespace {

using abi::Hook;

struct Watched {
  Hook hook;
  // The result, a colon and the parameters: `i` for an integer, `p` for a pointer, and a `*` for
  // any more. A result that is left out can be anything, as old C declares none.
  StringRef type;
  std::initializer_list<const char*> functions;
};

// The runtime has nothing to do around any other.
SmallVector<int64_t> watchedNumbers(const SystemCalls& calls) {
  SmallVector<int64_t> numbers = {calls.exit,     calls.exit_group, calls.execve,
                                  calls.execveat, calls.clone,      calls.clone3,
                                  calls.mlockall, calls.prctl,      calls.seccomp};
  if (calls.fork) numbers.push_back(*calls.fork);
  return numbers;
}

constexpr int64_t kWatchedPrctlOptions[] = {PR_SET_SECCOMP, PR_SET_TSC};

bool mayBeOneOf(const Value* value, ArrayRef<int64_t> numbers) {
  const auto* number = dyn_cast_or_null<ConstantInt>(value);
  return number == nullptr || is_contained(numbers, number->getSExtValue());
}

bool hasType(const CallBase& call, StringRef type) {
  const auto letter = [](const Value* value) {
    return value->getType()->isPointerTy() ? 'p' : value->getType()->isIntegerTy() ? 'i' : '?';
  };
  std::string actual = type.starts_with(":") ? ":" : std::string{letter(&call), ':'};
  for (const Value* argument : call.args()) actual += letter(argument);
  return type.consume_back("*") ? StringRef(actual).starts_with(type) : actual == type;
}

Instruction* placeAfter(CallBase& call) {
  if (auto* invoke = dyn_cast<InvokeInst>(&call)) {
    return placeOnEdge(*invoke->getParent(), *invoke->getNormalDest());
  }
  cast<CallInst>(call).setTailCall(false);
  return call.getNextNode();
}

class Hooks {
 public:
  Hooks(Module& module, const UnitGlobals& globals)
      : module_(module),
        globals_(globals),
        system_calls_(Processor::of(module).systemCalls()),
        builder_(module.getContext()) {}

  void watchCalls() {
    const Watched all[] = {
        {Hook::kExit, ":i", {"exit"}},
        {Hook::kImmediateExit, ":i", {"_exit", "_Exit"}},
        {Hook::kExec, ":p*", {"execl", "execle", "execlp", "execv", "execve", "execvp", "execvpe"}},
        {Hook::kExec, ":ip*", {"execveat", "fexecve"}},
        {Hook::kDaemon, ":ii", {"daemon"}},
        {Hook::kLoseAccess, ":i", {"setuid", "seteuid", "setfsuid", "setgid", "setegid"}},
        {Hook::kLoseAccess, ":ii*", {"setreuid", "setresuid", "setregid", "setresgid"}},
        {Hook::kLoseAccess, ":p", {"chroot"}},
        {Hook::kRaise, ":i", {"raise"}},
        {Hook::kRaise, ":ii", {"kill", "pthread_kill"}},
        {Hook::kRaise, ":pi", {"pthread_kill"}},  // musl's threads are pointers.
        {Hook::kAbort, ":", {"abort"}},
        {Hook::kAbort, ":ppip", {"__assert_fail"}},
        {Hook::kSigaction, "i:ipp", {"sigaction"}},
        {Hook::kSignal, "p:ip", {"signal", "bsd_signal", "sysv_signal", "__sysv_signal", "sigset"}},
        {Hook::kSigaltstack, "i:pp", {"sigaltstack"}},
        {Hook::kUnloaded, ":p", {"dlclose"}},
        {Hook::kBeforeClone, "i:ppip*", {"clone", "__real_clone"}},
        {Hook::kAfterMlockall, "i:i", {"mlockall"}},
    };
    for (const auto& [hook, type, functions] : all) {
      for (const char* name : functions) {
        for (CallBase* call : callsOf(name, type)) watch(*call, hook);
      }
    }
  }

  void watchSystemCalls() {
    for (CallBase* call : callsOf("syscall", "i:i*")) {
      watchSystemCall(*call, SmallVector<Value*>(call->args()));
    }
    // A clone with no flags is a fork.
    const std::tuple<StringRef, StringRef, int64_t> wrappers[] = {
        {"_Fork", "i:", system_calls_.clone},
        {"mlockall", "i:i", system_calls_.mlockall},
        {"prctl", "i:i*", system_calls_.prctl}};
    for (const auto& [name, type, number] : wrappers) {
      for (CallBase* call : callsOf(name, type)) {
        SmallVector<Value*> operands = {builder_.getInt64(number)};
        append_range(operands, call->args());
        watchSystemCall(*call, operands);
      }
    }
    for (CallBase* call : callsOf("seccomp_load", "i:p")) watchLibseccomp(*call);
    for (Function& function : module_) {
      if (function.hasFnAttribute(Attribute::Naked)) continue;
      for (Instruction& each : make_early_inc_range(instructions(function))) {
        const SmallVector<Value*> operands = operandsOfSystemCall(each);
        if (!operands.empty()) watchSystemCall(cast<CallInst>(each), operands);
      }
    }
  }

  // In mode `light`, main may jump to its copy.
  void watchMain() {
    if (!definesMain(module_)) return;
    for (const char* name : {"main", "main.counting"}) {
      Function* main = module_.getFunction(name);
      if (main == nullptr || !main->getReturnType()->isIntegerTy()) continue;
      for (BasicBlock& block : *main) {
        auto* exit = dyn_cast<ReturnInst>(&block.back());
        if (exit == nullptr || block.getTerminatingMustTailCall() != nullptr) continue;
        builder_.SetInsertPoint(exit);
        callHook(builder_, globals_, Hook::kMainReturns, nullptr, {exit->getReturnValue()});
      }
    }
  }

  void guardResolvers() {
    auto* type = FunctionType::get(Type::getVoidTy(module_.getContext()), false);
    SmallPtrSet<Function*, 4> done;
    for (GlobalIFunc& ifunc : module_.ifuncs()) {
      Function* resolver = ifunc.getResolverFunction();
      if (resolver == nullptr || resolver->isDeclaration() || resolver->getParent() != &module_ ||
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

  // A static program has no thread pointer yet, and the probes need one.
  void guardOwnStart() {
    Function* start = module_.getFunction("_start");
    if (start == nullptr || start->isDeclaration() || start->hasFnAttribute(Attribute::Naked))
      return;
    auto* type = FunctionType::get(builder_.getVoidTy(), false);
    builder_.SetInsertPoint(afterAllocas(*start));
    builder_.CreateCall(globals_.stubFunction(PATHPROF_STUB("begin_resolver"), type));
    builder_.CreateCall(globals_.stubFunction(PATHPROF_STUB("end_resolver"), type));
  }

 private:
  std::vector<CallBase*> callsOf(StringRef name, StringRef type) const {
    std::vector<CallBase*> calls;
    Function* function = module_.getFunction(name);
    if (function == nullptr || !function->isDeclaration()) return calls;
    for (const Use& use : function->uses()) {
      auto* call = dyn_cast<CallBase>(use.getUser());
      if (call == nullptr || !call->isCallee(&use) || call->getModule() != &module_) continue;
      if (hasType(*call, type)) calls.push_back(call);
    }
    return calls;
  }

  Constant* calleeOf(CallBase& call) {
    auto* function = dyn_cast<Function>(call.getCalledOperand());
    if (function == nullptr) return nullptr;
    Constant*& callee = callees_[function];
    if (callee == nullptr) callee = globals_.addCallee(*function);
    return callee;
  }

  Value* before(CallBase& call, Hook hook, ArrayRef<Value*> arguments = {}) {
    builder_.SetInsertPoint(&call);
    return callHook(builder_, globals_, hook, calleeOf(call), arguments);
  }

  // The builder must have been moved there.
  Value* after(CallBase& call, Hook hook, ArrayRef<Value*> arguments = {}) {
    return callHook(builder_, globals_, hook, calleeOf(call), arguments);
  }

  void watch(CallBase& call, Hook hook) {
    Value* last = call.arg_empty() ? nullptr : call.getArgOperand(call.arg_size() - 1);
    switch (hook) {
      case Hook::kSignal:
      case Hook::kAfterMlockall:
        return replaceResult(call, hook);
      case Hook::kSigaction:
      case Hook::kSigaltstack: {
        builder_.SetInsertPoint(placeAfter(call));
        Value* filled = builder_.CreateSelect(builder_.CreateIsNull(&call), last,
                                              Constant::getNullValue(last->getType()));
        return void(after(call, hook, {call.getArgOperand(0), filled}));
      }
      case Hook::kUnloaded:
        builder_.SetInsertPoint(placeAfter(call));
        return void(after(call, hook));
      case Hook::kExec:
      case Hook::kDaemon:
        before(call, hook);
        builder_.SetInsertPoint(placeAfter(call));
        return void(after(call, Hook::kExecFailed));
      case Hook::kBeforeClone: {
        Value* function = before(call, hook, {call.getArgOperand(0), call.getArgOperand(2)});
        call.setArgOperand(0, builder_.CreateIntToPtr(function, builder_.getPtrTy()));
        builder_.SetInsertPoint(placeAfter(call));
        return void(after(call, Hook::kAfterClone));
      }
      default:
        before(call, hook, {last});
    }
  }

  // `operands` are the number and the arguments.
  void watchSystemCall(CallBase& call, ArrayRef<Value*> operands) {
    if (!mayBeOneOf(operands[0], watchedNumbers(system_calls_))) return;
    const bool is_prctl =
        isa<ConstantInt>(operands[0]) && mayBeOneOf(operands[0], system_calls_.prctl);
    if (is_prctl && operands.size() > 1 && !mayBeOneOf(operands[1], kWatchedPrctlOptions)) return;
    before(call, Hook::kBeforeSystemCall, operands.take_front(4));
    builder_.SetInsertPoint(placeAfter(call));
    if (Value* result = call.isInlineAsm() ? resultOfSystemCall(builder_, call) : &call) {
      after(call, Hook::kAfterSystemCall, {operands[0], result});
    }
  }

  // Only the library can say what filter a context stands for.
  void watchLibseccomp(CallBase& call) {
    constexpr StringLiteral kName = "seccomp_export_bpf";
    Constant* exporter = module_.getNamedValue(kName);
    if (exporter == nullptr) {
      auto* type = FunctionType::get(call.getType(), {builder_.getPtrTy(), call.getType()}, false);
      Function* added = Function::Create(type, GlobalValue::ExternalWeakLinkage, kName, module_);
      added->addFnAttr(Attribute::DisableSanitizerInstrumentation);
      exporter = added;
    }
    builder_.SetInsertPoint(&call);
    callHook(builder_, globals_, Hook::kBeforeSeccompLoad, nullptr,
             {call.getArgOperand(0), calleeOf(call), exporter});
    builder_.SetInsertPoint(placeAfter(call));
    callHook(builder_, globals_, Hook::kAfterSeccompLoad, nullptr, {&call});
  }

  void replaceResult(CallBase& call, Hook hook) {
    if (!isa<CallInst>(call)) return;
    const SmallVector<Use*> uses(make_pointer_range(call.uses()));
    builder_.SetInsertPoint(placeAfter(call));
    Value* seen = after(call, hook, {&call, call.getArgOperand(0)});
    seen = call.getType()->isPointerTy() ? builder_.CreateIntToPtr(seen, call.getType())
                                         : builder_.CreateSExtOrTrunc(seen, call.getType());
    for (Use* use : uses) use->set(seen);
  }

  Module& module_;
  const UnitGlobals& globals_;
  const SystemCalls& system_calls_;
  IRBuilder<> builder_;
  DenseMap<const Function*, Constant*> callees_;
};

}  // namespace

Value* callHook(IRBuilderBase& builder, const UnitGlobals& globals, Hook hook, Constant* callee,
                ArrayRef<Value*> arguments) {
  Type* word = builder.getInt64Ty();
  SmallVector<Value*> operands(6, builder.getInt64(0));
  operands[0] = builder.getInt32(static_cast<uint32_t>(hook));
  operands[1] = callee != nullptr ? callee : ConstantPointerNull::get(builder.getPtrTy());
  for (const auto [index, value] : enumerate(arguments)) {
    if (value == nullptr || !value->getType()->isIntOrPtrTy()) continue;
    operands[2 + index] = value->getType()->isPointerTy() ? builder.CreatePtrToInt(value, word)
                                                          : builder.CreateSExtOrTrunc(value, word);
  }
  auto* type = FunctionType::get(
      word, {builder.getInt32Ty(), builder.getPtrTy(), word, word, word, word}, false);
  return builder.CreateCall(globals.stubFunction(PATHPROF_STUB("hook"), type), operands);
}

void addHooks(Module& module, const UnitGlobals& globals) {
  Hooks hooks(module, globals);
  hooks.watchCalls();
  hooks.watchSystemCalls();
  hooks.watchMain();
  hooks.guardResolvers();
  hooks.guardOwnStart();
}

}  // namespace pathprof
