#include "pass/ir/markers.h"

#include <bit>

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "pass/ir/inlining.h"

namespace pathprof {

using namespace llvm;

namespace {

constexpr StringLiteral kRangeAttribute = "pathprof-counters";
constexpr StringLiteral kPrefix = "llvm.pathprof.";
constexpr StringLiteral kNames[] = {"count", "path", "target", "size", "enter", "leave"};

// LLVM does not unroll a loop with a call as it would one without, unless the callee is an
// intrinsic. A name that starts with "llvm." makes a marker pass for one.
Function* declare(Module& module, Marker marker, Type* second) {
  const std::string name = (kPrefix + kNames[static_cast<size_t>(marker)]).str();
  if (Function* function = module.getFunction(name)) return function;
  LLVMContext& context = module.getContext();
  auto* type =
      FunctionType::get(Type::getVoidTy(context), {Type::getInt64Ty(context), second}, false);
  Function* function = Function::Create(type, GlobalValue::ExternalLinkage, name, module);
  function->setOnlyAccessesInaccessibleMemory();
  for (const auto kind : {Attribute::NoUnwind, Attribute::WillReturn, Attribute::NoCallback,
                          Attribute::NoSync, Attribute::NoFree}) {
    function->addFnAttr(kind);
  }
  function->addFnAttr("call-inline-cost", "0");
  return function;
}

}  // namespace

std::optional<Marker> markerOf(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  const Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  if (callee == nullptr || !callee->isIntrinsic()) return std::nullopt;
  StringRef name = callee->getName();
  if (!name.consume_front(kPrefix)) return std::nullopt;
  return static_cast<Marker>(find(kNames, name) - std::begin(kNames));
}

CallInst* addMarker(IRBuilderBase& builder, Marker marker, Value* first, Value* second) {
  Function& function = *builder.GetInsertBlock()->getParent();
  CallInst* call = builder.CreateCall(declare(*function.getParent(), marker, second->getType()),
                                      {first, second});
  if (!call->getDebugLoc()) call->setDebugLoc(ownLocation(function));
  // The optimiser merges like calls on two branches into one. That would make a constant operand
  // variable, or lose the location that says which frame a marker belongs to.
  call->addFnAttr(Attribute::NoMerge);
  return call;
}

CallInst* addMarker(IRBuilderBase& builder, Marker marker, uint64_t first, uint64_t second) {
  return addMarker(builder, marker, builder.getInt64(first), builder.getInt64(second));
}

Value* tableOperand(IRBuilderBase& builder, abi::KeyedTable table) {
  return builder.getInt64(std::bit_cast<uint64_t>(table));
}

abi::KeyedTable tableOf(const CallInst& marker) {
  return std::bit_cast<abi::KeyedTable>(constantArgument(marker, 0));
}

// It is an attribute because the optimiser is free to drop metadata.
void setCounterRange(CallInst& marker, CounterRange range) {
  const std::string packed = std::to_string(std::bit_cast<uint64_t>(range));
  marker.addFnAttr(Attribute::get(marker.getContext(), kRangeAttribute, packed));
}

std::optional<CounterRange> counterRangeOf(const CallInst& marker) {
  const Attribute attribute = marker.getAttributes().getFnAttr(kRangeAttribute);
  uint64_t packed = 0;
  if (attribute.getValueAsString().getAsInteger(10, packed)) return std::nullopt;
  return std::bit_cast<CounterRange>(packed);
}

void removeMarkerDeclarations(Module& module) {
  for (const StringRef name : kNames) {
    Function* function = module.getFunction((kPrefix + name).str());
    if (function != nullptr && function->use_empty()) function->eraseFromParent();
  }
}

bool isRealCall(const Instruction& instruction) {
  const auto* call = dyn_cast<CallBase>(&instruction);
  if (call == nullptr || call->isInlineAsm()) return false;
  const Function* callee = call->getCalledFunction();
  if (callee == nullptr || !callee->isIntrinsic()) return true;
  return callee->getName().starts_with("llvm.coro.") &&
         (callee->getName().contains("suspend") || !callee->doesNotThrow());
}

Instruction* afterAllocas(Function& function) {
  BasicBlock& entry = function.getEntryBlock();
  const auto is_static = [](const Instruction& instruction) {
    const auto* alloca = dyn_cast<AllocaInst>(&instruction);
    return alloca != nullptr && alloca->isStaticAlloca();
  };
  const BasicBlock::iterator first = find_if_not(entry, is_static);
  for (Instruction& later : make_early_inc_range(make_range(first, entry.end()))) {
    if (is_static(later)) later.moveBefore(entry, first);
  }
  return &*first;
}

}  // namespace pathprof
