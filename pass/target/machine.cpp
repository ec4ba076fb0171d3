#include "pass/target/machine.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "pass/ir/inlining.h"

namespace pathprof {

using namespace llvm;

namespace {

constexpr unsigned kFsAddressSpace = 257;
constexpr uint32_t kRareOdds = 1U << 20;

}  // namespace

bool isSupported(const Triple& triple) {
  return triple.getArch() == Triple::x86_64 && triple.isOSLinux() && !triple.isX32();
}

MachineBuilder::MachineBuilder(Instruction* before) : IRBuilder<>(before) {
  if (!getCurrentDebugLocation()) SetCurrentDebugLocation(ownLocation(*before->getFunction()));
}

void MachineBuilder::exempt(Instruction* instruction) {
  instruction->setMetadata(LLVMContext::MD_nosanitize, MDNode::get(getContext(), {}));
}

Value* MachineBuilder::at(Value* base, int64_t offset) {
  return offset == 0 ? base : CreatePtrAdd(base, getInt64(offset));
}

Value* MachineBuilder::load(Type* type, Value* base, int64_t offset, bool is_volatile) {
  LoadInst* value = CreateLoad(type, at(base, offset), is_volatile);
  exempt(value);
  return value;
}

void MachineBuilder::store(Value* value, Value* base, int64_t offset) {
  exempt(CreateStore(value, at(base, offset), /*isVolatile=*/true));
}

void MachineBuilder::storeAddress(Value* address, Value* place) {
  auto* type = FunctionType::get(getPtrTy(), {getPtrTy(), getPtrTy()}, false);
  InlineAsm* code = InlineAsm::get(type, "leaq $2, $0; movq $0, $1", "=&r,=*m,*m",
                                   /*hasSideEffects=*/true);
  CallInst* call = CreateCall(code, {place, address});
  for (const unsigned operand : {0, 1}) {
    call->addParamAttr(operand, Attribute::get(getContext(), Attribute::ElementType, getPtrTy()));
  }
  call->setDoesNotThrow();
  exempt(call);
}

Value* MachineBuilder::loadThreadWord(Value* offset) {
  return loadPointer(CreateIntToPtr(offset, getPtrTy(kFsAddressSpace)), 0, /*is_volatile=*/true);
}

void MachineBuilder::add(Value* address, Value* amount, Repetition repetition, bool locked) {
  if (locked || repetition == Repetition::kDeadEnd) {
    AtomicRMWInst* sum = CreateAtomicRMW(AtomicRMWInst::Add, address, amount, MaybeAlign(),
                                         AtomicOrdering::Monotonic);
    sum->setVolatile(true);
    return exempt(sum);
  }
  auto* type = FunctionType::get(getVoidTy(), {getPtrTy(), getInt64Ty()}, false);
  InlineAsm* code = InlineAsm::get(type, "addq $1, $0", "=*m,er,~{flags}", /*hasSideEffects=*/true);
  CallInst* call = CreateCall(code, {address, amount});
  call->addParamAttr(0, Attribute::get(getContext(), Attribute::ElementType, getInt64Ty()));
  call->setDoesNotThrow();
  exempt(call);
}

// The other half of this convention is the runtime's PATHPROF_TRAMPOLINE. A leaf function may keep
// data in the 128 bytes below its stack pointer, so the call steps over those.
Value* MachineBuilder::callStub(StringRef name, ArrayRef<Value*> arguments) {
  constexpr StringLiteral kRegisters[] = {"{r11}", "{r10}", "{rax}", "{r9}"};
  std::string constraints = "={r11},={r10}";
  SmallVector<Type*> types;
  for (const auto [index, argument] : enumerate(arguments)) {
    constraints += ("," + kRegisters[index]).str();
    types.push_back(argument->getType());
  }
  auto* type = FunctionType::get(StructType::get(getPtrTy(), getPtrTy()), types, false);
  CallInst* call = CreateCall(InlineAsm::get(type, ("leaq -128(%rsp), %rsp; call " + name).str(),
                                             constraints + ",~{flags}", /*hasSideEffects=*/true),
                              arguments);
  call->setDoesNotThrow();
  exempt(call);
  return call;
}

void MachineBuilder::beginRarely(Value* condition) {
  const DebugLoc location = getCurrentDebugLocation();
  test_ = GetInsertBlock();
  resume_ = &*GetInsertPoint();
  MDNode* odds = MDBuilder(getContext()).createBranchWeights(1, kRareOdds);
  SetInsertPoint(SplitBlockAndInsertIfThen(condition, GetInsertPoint(), false, odds));
  SetCurrentDebugLocation(location);
  cold_ = GetInsertBlock();
}

void MachineBuilder::otherwise() {
  test_ = SplitEdge(test_, resume_->getParent());
  SetInsertPoint(test_, test_->back().getIterator());
}

void MachineBuilder::endRarely() { SetInsertPoint(resume_->getParent(), resume_->getIterator()); }

Value* MachineBuilder::merge(Value* usual, Value* rare) {
  PHINode* phi = PHINode::Create(usual->getType(), 2, "", resume_->getParent()->begin());
  phi->addIncoming(usual, test_);
  phi->addIncoming(rare, cold_);
  return phi;
}

}  // namespace pathprof
