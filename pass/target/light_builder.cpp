#include "pass/target/light_builder.h"

#include <array>
#include <bit>

#include <llvm/ADT/StringExtras.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/Support/LEB128.h>

namespace pathprof {

using namespace llvm;

namespace {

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

void LightBuilder::markBody(abi::BodyMark mark) {
  SmallVector<uint8_t> block = {sizeof mark};
  append_range(block, std::bit_cast<std::array<uint8_t, sizeof mark>>(mark));
  assemble({}, ruleForMarkRegister(dwarf::DW_CFA_val_expression, block), "");
}

void LightBuilder::markSlot(uint32_t slot) { assemble({}, markOfSlot(slot), ""); }

Value* LightBuilder::isInTailWindow() {
  return CreateICmpUGT(processor().tailFloorLessStackPointer(*this, light_),
                       getInt64(-abi::kTailWindow));
}

Value* LightBuilder::report(abi::LightEvent event, ArrayRef<Value*> words,
                            std::optional<uint32_t> slot) {
  return processor().callLight(
      *this, {slot ? markOfSlot(*slot) : "", PATHPROF_STUB("light"), withEvent(event), words});
}

void LightBuilder::reportInBurst(abi::LightEvent event, ArrayRef<Value*> words) {
  processor().callLight(
      *this, {"", PATHPROF_STUB("light"), withEvent(event), words, /*is_only_in_burst=*/true});
}

void LightBuilder::pollInStub(uint32_t slot, Value* target) {
  processor().callLight(*this,
                        {markOfSlot(slot), PATHPROF_STUB("poll"), withEvent(abi::LightEvent::kPoll),
                         target != nullptr ? ArrayRef(target) : ArrayRef<Value*>()});
}

}  // namespace pathprof
