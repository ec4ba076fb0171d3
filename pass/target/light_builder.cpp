#include "pass/target/light_builder.h"

#include <array>
#include <bit>

#include <llvm/ADT/StringExtras.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/Support/LEB128.h>

namespace pathprof {

using namespace llvm;

namespace {

static_assert(offsetof(abi::LightWords, stamp) == 0 && offsetof(abi::LightWords, countdown) == 4 &&
              offsetof(abi::LightWords, tail_floor) == 8);

std::string ruleForMarkRegister(uint8_t rule, ArrayRef<uint8_t> operands) {
  std::string code = ".cfi_escape " + utostr(rule) + "," + utostr(abi::kMarkRegister);
  for (const uint8_t byte : operands) code += "," + utostr(byte);
  return code + "," + utostr(dwarf::DW_CFA_restore + abi::kMarkRegister) + "; ";
}

std::string markOfSlot(uint32_t slot) {
  uint8_t bytes[5];
  return ruleForMarkRegister(dwarf::DW_CFA_val_offset, {bytes, encodeULEB128(slot, bytes)});
}

}  // namespace

// `places` are operands in memory, and come before `inputs`.
CallInst* LightBuilder::assemble(ArrayRef<Type*> results, const std::string& code,
                                 const std::string& constraints, ArrayRef<Value*> places,
                                 ArrayRef<Value*> inputs) {
  SmallVector<Value*> operands(places);
  append_range(operands, inputs);
  SmallVector<Type*> types;
  for (const Value* operand : operands) types.push_back(operand->getType());
  Type* result = results.empty()       ? getVoidTy()
                 : results.size() == 1 ? results[0]
                                       : StructType::get(getContext(), results);
  CallInst* call = CreateCall(InlineAsm::get(FunctionType::get(result, types, false), code,
                                             constraints, /*hasSideEffects=*/true),
                              operands);
  for (unsigned place = 0; place < places.size(); place++) {
    call->addParamAttr(place, Attribute::get(getContext(), Attribute::ElementType, getInt8Ty()));
  }
  call->setDoesNotThrow();
  exempt(call);
  return call;
}

void LightBuilder::markBody(abi::BodyMark mark) {
  SmallVector<uint8_t> block = {sizeof mark};
  append_range(block, std::bit_cast<std::array<uint8_t, sizeof mark>>(mark));
  assemble({}, ruleForMarkRegister(dwarf::DW_CFA_val_expression, block), "");
}

void LightBuilder::markSlot(uint32_t slot) { assemble({}, markOfSlot(slot), ""); }

// As loads, the optimiser would hold the two addresses in registers throughout a loop.
Value* LightBuilder::hasTicked() {
  CallInst* call = assemble(
      {getInt8Ty(), getInt64Ty(), getInt64Ty()},
      "movq $3, $1; movq $4, $2; movl ($1), ${1:k}; cmpl %fs:($2), ${1:k}",
      "={@ccnz},=&r,=&r,*m,*m,~{flags}",
      {field(offsetof(abi::LightUnit, tick)), field(offsetof(abi::LightUnit, words_offset))});
  return CreateIsNotNull(CreateExtractValue(call, 0));
}

LightBuilder::Reading LightBuilder::readTick() {
  Value* word = loadPointer(light_, offsetof(abi::LightUnit, tick), /*is_volatile=*/true);
  Value* tick = load(getInt32Ty(), word, 0, /*is_volatile=*/true);
  Value* offset = loadWord(light_, offsetof(abi::LightUnit, words_offset), /*is_volatile=*/true);
  Value* differs =
      assemble({getInt8Ty()}, "cmpl %fs:($1), $2", "={@ccnz},r,r,~{flags}", {}, {offset, tick});
  return {CreateIsNotNull(differs), word, tick, offset};
}

Value* LightBuilder::countDown(const Reading& reading) {
  return CreateIsNotNull(
      assemble({getInt8Ty()}, "decl %fs:4($1)", "={@ccs},r,~{flags}", {}, {reading.words_offset}));
}

// In these three, the code generator would spend an instruction more.
Value* LightBuilder::hasTickedSince(const Reading& reading) {
  return CreateIsNotNull(assemble({getInt8Ty()}, "cmpl $1, $2", "={@ccnz},*m,r,~{flags}",
                                  {reading.word}, {reading.tick}));
}

Value* LightBuilder::takeTrip(Value* burst) {
  CallInst* call = assemble({getInt64Ty(), getInt8Ty()}, "decq $0", "=r,={@ccg},0,~{flags}", {},
                            {CreateLoad(getInt64Ty(), burst)});
  CreateStore(CreateExtractValue(call, 0), burst);
  return CreateIsNotNull(CreateExtractValue(call, 1));
}

Value* LightBuilder::doesCalleePoll(Value* gate) {
  static_assert(abi::Gate::kCalleePolls == abi::Gate{1});
  return CreateIsNotNull(assemble({getInt8Ty()}, "cmpb $$1, $1", "={@ccz},*m,~{flags}", {gate}));
}

Value* LightBuilder::isInTailWindow() {
  CallInst* call = assemble({getInt64Ty()}, "movq $1, $0; movq %fs:8($0), $0; subq %rsp, $0",
                            "=&r,*m,~{flags}", {field(offsetof(abi::LightUnit, words_offset))});
  return CreateICmpUGT(call, getInt64(-abi::kTailWindow));
}

// As MachineBuilder::callStub. The first argument is worked out on the spot, and holds no register.
CallInst* LightBuilder::callWithWords(const std::string& before, StringRef stub,
                                      const std::string& after, abi::LightEvent event,
                                      ArrayRef<Value*> words) {
  constexpr StringLiteral kRegisters[] = {",{r10}", ",{rax}", ",{r9}"};
  std::string constraints = "={r11},={r10},*m";
  for (size_t index = 0; index < words.size(); index++) constraints += kRegisters[index];
  return assemble({getInt64Ty(), getInt64Ty()},
                  before + "leaq $2, %r11; leaq -128(%rsp), %rsp; call " + stub.str() + after,
                  constraints + ",~{flags}", {field(static_cast<size_t>(event))}, words);
}

Value* LightBuilder::report(abi::LightEvent event, ArrayRef<Value*> words,
                            std::optional<uint32_t> slot) {
  return CreateExtractValue(
      callWithWords(slot ? markOfSlot(*slot) : "", PATHPROF_STUB("light"), "", event, words), 0);
}

void LightBuilder::reportInBurst(abi::LightEvent event, ArrayRef<Value*> words) {
  callWithWords("testq %r9, %r9; jns .Lpathprof${:uid}; ", PATHPROF_STUB("light"),
                "; .Lpathprof${:uid}:", event, words);
}

void LightBuilder::pollInStub(uint32_t slot, Value* target) {
  callWithWords(markOfSlot(slot), PATHPROF_STUB("poll"), "", abi::LightEvent::kPoll,
                target != nullptr ? ArrayRef(target) : ArrayRef<Value*>());
}

}  // namespace pathprof
