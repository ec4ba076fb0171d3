#include "pass/target/system_calls.h"

#include <llvm/IR/InlineAsm.h>

#include "pass/target/processor.h"

namespace pathprof {

using namespace llvm;

namespace {

// Gives "ax" for {ax}, {eax} and {rax}, and for an input that is tied to such an output.
StringRef registerOf(const SystemCalls& calls, const InlineAsm::ConstraintInfo& constraint,
                     const InlineAsm::ConstraintInfoVector& all) {
  if (constraint.Codes.size() != 1) return "";
  StringRef code = constraint.Codes[0];
  if (unsigned output = 0; !code.getAsInteger(10, output))
    return registerOf(calls, all[output], all);
  return code.consume_front("{") && code.consume_back("}") ? calls.without_width(code) : "";
}

}  // namespace

SmallVector<Value*> operandsOfSystemCall(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  const auto* code = call != nullptr ? dyn_cast<InlineAsm>(call->getCalledOperand()) : nullptr;
  if (code == nullptr) return {};
  const SystemCalls& calls = Processor::of(*call->getModule()).systemCalls();
  if (!calls.is_instruction(StringRef(code->getAsmString()).trim(" \t\n;"))) return {};
  const InlineAsm::ConstraintInfoVector constraints = code->ParseConstraints();
  SmallVector<Value*> operands(calls.registers.size());
  unsigned argument = 0;
  for (const InlineAsm::ConstraintInfo& each : constraints) {
    if (!each.hasArg()) continue;
    const auto* place = find(calls.registers, registerOf(calls, each, constraints));
    if (place != calls.registers.end() && !each.isIndirect) {
      operands[place - calls.registers.begin()] = call->getArgOperand(argument);
    }
    argument++;
  }
  return operands[0] != nullptr ? operands : SmallVector<Value*>();
}

Value* resultOfSystemCall(IRBuilderBase& builder, CallBase& call) {
  const auto constraints = cast<InlineAsm>(call.getCalledOperand())->ParseConstraints();
  const SystemCalls& calls = Processor::of(*call.getModule()).systemCalls();
  unsigned output = 0;
  for (const InlineAsm::ConstraintInfo& each : constraints) {
    if (each.Type != InlineAsm::isOutput || each.isIndirect) continue;
    if (registerOf(calls, each, constraints) == calls.result) {
      return call.getType()->isStructTy() ? builder.CreateExtractValue(&call, output) : &call;
    }
    output++;
  }
  return nullptr;
}

}  // namespace pathprof
