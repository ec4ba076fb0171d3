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

// As a load, DataFlowSanitizer would take the offset for an address, and read its shadow.
Value* MachineBuilder::loadThreadWord(Value* offset) {
  auto* type = FunctionType::get(getPtrTy(), {getInt64Ty()}, false);
  CallInst* call = CreateCall(
      InlineAsm::get(type, "movq %fs:($1), $0", "=r,r", /*hasSideEffects=*/true), {offset});
  call->setDoesNotThrow();
  exempt(call);
  return call;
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
  return CreateExtractValue(call, 0);
}

// `places` are operands in memory. The code may call the stub without stepping over the red zone,
// because a function with assembly that asks for an aligned stack has none.
CallInst* MachineBuilder::assembleBesideCall(Type* result, const std::string& code,
                                             StringRef constraints, ArrayRef<Value*> places,
                                             Value* input) {
  SmallVector<Value*> operands(places);
  if (input != nullptr) operands.push_back(input);
  SmallVector<Type*> types;
  for (const Value* operand : operands) types.push_back(operand->getType());
  CallInst* call = CreateCall(InlineAsm::get(FunctionType::get(result, types, false), code,
                                             constraints, /*hasSideEffects=*/true,
                                             /*isAlignStack=*/true),
                              operands);
  for (unsigned place = 0; place < places.size(); place++) {
    call->addParamAttr(place, Attribute::get(getContext(), Attribute::ElementType, getPtrTy()));
  }
  call->setDoesNotThrow();
  exempt(call);
  return call;
}

// Each is one piece of assembly with its own branch. Blocks of their own for each call would make
// the code larger, unoptimised stack frames larger, and compilation slower than linear.
void MachineBuilder::enterLibrary(Value* site, Value* cursor, LibraryTest test) {
  std::string code = "leaq $0, %r11; ";
  if (cursor != nullptr) code += "movq %r11, $1; ";
  if (test == LibraryTest::kInline) {
    code += "cmpq $$0, 8(%r11); je .Lpathprof${:uid}; call " PATHPROF_STUB(
        "enter_library") "; .Lpathprof${:uid}:";
  } else {
    code += "call " PATHPROF_STUB("enter_library");
    if (test == LibraryTest::kAtomic) code += "_slowly";
  }
  if (cursor == nullptr) {
    assembleBesideCall(getVoidTy(), code, "*m,~{r9},~{r10},~{r11},~{flags}", {site});
  } else {
    assembleBesideCall(getVoidTy(), code, "*m,*m,~{r9},~{r10},~{r11},~{flags}", {site, cursor});
  }
}

Value* MachineBuilder::enterTarget(Value* site, Value* cursor, Value* address, bool atomic) {
  const std::string code = std::string("leaq $2, %r11; call " PATHPROF_STUB("enter_target")) +
                           (atomic ? "_slowly" : "") + "; movq %r11, $3";
  return CreateExtractValue(
      assembleBesideCall(StructType::get(getPtrTy(), address->getType()), code,
                         "=&{r11},=&{r10},*m,*m,1,~{r8},~{r9},~{flags}", {site, cursor}, address),
      0);
}

void MachineBuilder::leaveLibrary(Value* site, LibraryTest test) {
  const std::string call = "leaq $0, %r11; call " PATHPROF_STUB("leave_library");
  if (test == LibraryTest::kInline) {
    assembleBesideCall(
        getVoidTy(), "cmpq $$0, $1; je .Lpathprof${:uid}; " + call + "; .Lpathprof${:uid}:",
        "*m,*m,~{r9},~{r10},~{r11},~{flags}", {site, at(site, offsetof(abi::Site, library))});
  } else {
    assembleBesideCall(getVoidTy(), call, "*m,~{r9},~{r10},~{r11},~{flags}", {site});
  }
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
