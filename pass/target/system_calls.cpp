#include "pass/target/system_calls.h"

#include <llvm/IR/InlineAsm.h>

namespace pathprof {

using namespace llvm;

namespace {

constexpr StringLiteral kSystemCallRegisters[] = {"ax", "di", "si", "dx"};

// Gives "ax" for {ax}, {eax} and {rax}, and for an input that is tied to such an output.
StringRef registerOf(const InlineAsm::ConstraintInfo& constraint,
                     const InlineAsm::ConstraintInfoVector& all) {
  if (constraint.Codes.size() != 1) return "";
  StringRef code = constraint.Codes[0];
  if (unsigned output = 0; !code.getAsInteger(10, output)) return registerOf(all[output], all);
  return code.consume_front("{") && code.consume_back("}") ? code.ltrim("er") : "";
}

}  // namespace

SmallVector<Value*> operandsOfSystemCall(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  const auto* code = call != nullptr ? dyn_cast<InlineAsm>(call->getCalledOperand()) : nullptr;
  if (code == nullptr || StringRef(code->getAsmString()).trim(" \t\n;") != "syscall") return {};
  const InlineAsm::ConstraintInfoVector constraints = code->ParseConstraints();
  SmallVector<Value*> operands(std::size(kSystemCallRegisters));
  unsigned argument = 0;
  for (const InlineAsm::ConstraintInfo& each : constraints) {
    if (!each.hasArg()) continue;
    const auto* place = find(kSystemCallRegisters, registerOf(each, constraints));
    if (place != std::end(kSystemCallRegisters) && !each.isIndirect) {
      operands[place - kSystemCallRegisters] = call->getArgOperand(argument);
    }
    argument++;
  }
  return operands[0] != nullptr ? operands : SmallVector<Value*>();
}

Value* resultOfSystemCall(IRBuilderBase& builder, CallBase& call) {
  const auto constraints = cast<InlineAsm>(call.getCalledOperand())->ParseConstraints();
  unsigned output = 0;
  for (const InlineAsm::ConstraintInfo& each : constraints) {
    if (each.Type != InlineAsm::isOutput || each.isIndirect) continue;
    if (registerOf(each, constraints) == kSystemCallRegisters[0]) {
      return call.getType()->isStructTy() ? builder.CreateExtractValue(&call, output) : &call;
    }
    output++;
  }
  return nullptr;
}

}  // namespace pathprof
