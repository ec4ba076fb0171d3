#include "pass/pgo/loop_marks.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DiagnosticHandler.h>

namespace pathprof {

using namespace llvm;

namespace {

bool isMarkedWithLocationsOnly(const BasicBlock& block) {
  const MDNode* mark = block.back().getMetadata(LLVMContext::MD_loop);
  const auto is_location = [](const MDOperand& each) { return isa_and_present<DILocation>(each); };
  return mark != nullptr && all_of(drop_begin(mark->operands()), is_location);
}

}  // namespace

void removeOurLoopMarks(Module& module) {
  const bool has_debug_info = !module.debug_compile_units().empty();
  const DiagnosticHandler& remarks = *module.getContext().getDiagHandlerPtr();
  if (has_debug_info || !remarks.isPassedOptRemarkEnabled("pathprof-lines")) return;
  for (Function& function : module) {
    for (BasicBlock& block : function) {
      if (isMarkedWithLocationsOnly(block)) block.back().setMetadata(LLVMContext::MD_loop, nullptr);
    }
  }
}

bool hasLocationOnlyLoopMarks(const Module& module) {
  return any_of(
      module, [](const Function& function) { return any_of(function, isMarkedWithLocationsOnly); });
}

}  // namespace pathprof
