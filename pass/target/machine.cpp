#include "pass/target/machine.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "pass/ir/inlining.h"
#include "pass/ir/llvm_versions.h"
#include "runtime/abi/abi.h"

namespace pathprof {

using namespace llvm;

namespace {

constexpr uint32_t kRareOdds = 1U << 20;

}  // namespace

MachineBuilder::MachineBuilder(Instruction* before)
    : IRBuilder<>(before), processor_(Processor::of(*before->getModule())) {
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

CallInst* MachineBuilder::assemble(ArrayRef<Type*> results, const std::string& code,
                                   const std::string& constraints, ArrayRef<Value*> places,
                                   ArrayRef<Value*> inputs, bool aligns_stack) {
  SmallVector<Value*> operands(places);
  append_range(operands, inputs);
  SmallVector<Type*> types;
  for (const Value* operand : operands) types.push_back(operand->getType());
  Type* result = results.empty()       ? getVoidTy()
                 : results.size() == 1 ? results[0]
                                       : StructType::get(getContext(), results);
  CallInst* call = CreateCall(InlineAsm::get(FunctionType::get(result, types, false), code,
                                             constraints, /*hasSideEffects=*/true, aligns_stack),
                              operands);
  for (unsigned place = 0; place < places.size(); place++) {
    call->addParamAttr(place, Attribute::get(getContext(), Attribute::ElementType, getInt64Ty()));
  }
  call->setDoesNotThrow();
  exempt(call);
  return call;
}

Value* MachineBuilder::loadThreadWord(Value* offset) {
  if (!processor_.threadPointerLeadsToItself()) {
    beginRarely(CreateIsNull(offset));
    const DebugLoc location = getCurrentDebugLocation();
    otherwise();
    SetCurrentDebugLocation(location);
    has_early_test_ = true;
  }
  return processor_.loadThreadWord(*this, offset);
}

void MachineBuilder::enterLibrary(Value* site, Value* cursor, LibraryTest test) {
  processor_.enterLibrary(*this,
                          test == LibraryTest::kAtomic ? PATHPROF_STUB("enter_library_slowly")
                                                       : PATHPROF_STUB("enter_library"),
                          site, cursor, test == LibraryTest::kInline);
}

Value* MachineBuilder::enterTarget(Value* site, Value* cursor, Value* address, bool atomic) {
  return processor_.enterTarget(
      *this, atomic ? PATHPROF_STUB("enter_target_slowly") : PATHPROF_STUB("enter_target"), site,
      cursor, address);
}

void MachineBuilder::leaveLibrary(Value* site, LibraryTest test) {
  processor_.leaveLibrary(*this, PATHPROF_STUB("leave_library"), site,
                          test == LibraryTest::kInline);
}

void MachineBuilder::beginRarely(Value* condition) {
  const DebugLoc location = getCurrentDebugLocation();
  if (std::exchange(has_early_test_, false)) {
    alsoRarely(condition);
  } else {
    test_ = GetInsertBlock();
    resume_ = &*GetInsertPoint();
    MDNode* odds = MDBuilder(getContext()).createBranchWeights(1, kRareOdds);
    cold_ = SplitBlockAndInsertIfThen(condition, GetInsertPoint(), false, odds)->getParent();
  }
  SetInsertPoint(&cold_->back());
  SetCurrentDebugLocation(location);
}

void MachineBuilder::otherwise() {
  test_ = SplitEdge(test_, resume_->getParent());
  SetInsertPoint(test_, test_->back().getIterator());
}

void MachineBuilder::alsoRarely(Value* condition) {
  const DebugLoc location = getCurrentDebugLocation();
  BasicBlock* rest = test_->splitBasicBlock(GetInsertPoint());
  test_->back().eraseFromParent();
  SetInsertPoint(test_);
  CreateCondBr(condition, cold_, rest, MDBuilder(getContext()).createBranchWeights(1, kRareOdds));
  test_ = rest;
  SetInsertPoint(rest, rest->begin());
  SetCurrentDebugLocation(location);
}

void MachineBuilder::endRarely() { SetInsertPoint(resume_->getParent(), resume_->getIterator()); }

Value* MachineBuilder::merge(Value* usual, Value* rare) {
  PHINode* phi = addPhi(*resume_->getParent(), usual->getType());
  phi->addIncoming(usual, test_);
  phi->addIncoming(rare, cold_);
  return phi;
}

}  // namespace pathprof
