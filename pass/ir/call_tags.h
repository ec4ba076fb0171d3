// Follows a call of a function's graph through optimisation.
//
// A location cannot do that: all the calls in a macro have the same one, and two calls that are
// merged lose theirs. An attribute goes with each copy of its call, and keeps it from being merged.
#pragma once

#include <string>

#include <llvm/IR/InstrTypes.h>

#include "pass/ir/unit.h"

namespace pathprof {

inline constexpr llvm::StringLiteral kCallTag = "pathprof-call";

inline void tagCall(Unit& unit, llvm::CallBase& call, proto::Call& described) {
  const std::string tag = std::to_string(unit.taggedCalls().size());
  call.addFnAttr(llvm::Attribute::get(call.getContext(), kCallTag, tag));
  unit.taggedCalls().push_back(&described);
}

// Removes the call's tag. Returns the description that it led to, or null.
inline proto::Call* takeTag(Unit& unit, llvm::CallBase& call) {
  const llvm::Attribute tag = call.getAttributes().getFnAttr(kCallTag);
  size_t index = 0;
  if (!tag.isValid() || tag.getValueAsString().getAsInteger(10, index)) return nullptr;
  call.removeFnAttr(kCallTag);
  return index < unit.taggedCalls().size() ? unit.taggedCalls()[index] : nullptr;
}

}  // namespace pathprof
