#include "pass/ir/aliases.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/InstrTypes.h>

namespace pathprof {
namespace {

using namespace llvm;

// The functions whose addresses the resolver takes.
SetVector<const Function*> choicesOf(const GlobalIFunc& ifunc) {
  SetVector<const Function*> choices;
  const Function* resolver = ifunc.getResolverFunction();
  if (resolver == nullptr) return choices;
  for (const Instruction& instruction : instructions(*resolver)) {
    if (isa<CallBase>(instruction)) continue;
    for (const Value* operand : instruction.operands()) {
      if (const auto* choice = dyn_cast<Function>(operand->stripPointerCastsAndAliases())) {
        choices.insert(choice);
      }
    }
  }
  return choices;
}

void addAlias(const GlobalValue& alias, ArrayRef<const Function*> targets,
              proto::Description& description) {
  if (targets.empty()) return;
  proto::Alias& added = *description.add_aliases();
  added.set_symbol(GlobalValue::dropLLVMManglingEscape(alias.getName()).str());
  added.set_local(alias.hasLocalLinkage());
  for (const Function* target : targets) {
    added.add_targets(GlobalValue::dropLLVMManglingEscape(target->getName()).str());
  }
}

}  // namespace

void describeAliases(const Module& module, proto::Description& description) {
  for (const GlobalIFunc& ifunc : module.ifuncs()) {
    addAlias(ifunc, choicesOf(ifunc).getArrayRef(), description);
  }
  for (const GlobalAlias& alias : module.aliases()) {
    const Value* aliasee = alias.getAliasee()->stripPointerCastsAndAliases();
    if (const auto* ifunc = dyn_cast<GlobalIFunc>(aliasee)) {
      addAlias(alias, choicesOf(*ifunc).getArrayRef(), description);
    } else if (const auto* function = dyn_cast<Function>(aliasee)) {
      addAlias(alias, {function}, description);
    }
  }
}

}  // namespace pathprof
