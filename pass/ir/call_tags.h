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

inline void setTag(llvm::CallBase& call, uint32_t tag) {
  call.addFnAttr(llvm::Attribute::get(call.getContext(), kCallTag, std::to_string(tag)));
}

inline std::optional<uint32_t> tagOf(const llvm::CallBase& call) {
  uint32_t tag = 0;
  const llvm::StringRef text = call.getAttributes().getFnAttr(kCallTag).getValueAsString();
  return text.getAsInteger(10, tag) ? std::nullopt : std::optional(tag);
}

inline void tagCall(Unit& unit, llvm::CallBase& call, proto::Call& described) {
  setTag(call, unit.taggedCalls().size());
  unit.taggedCalls().push_back(&described);
}

// Removes the call's tag. Returns the description that it led to, or null.
inline proto::Call* takeTag(Unit& unit, llvm::CallBase& call) {
  const std::optional<uint32_t> tag = tagOf(call);
  if (!tag) return nullptr;
  call.removeFnAttr(kCallTag);
  return *tag < unit.taggedCalls().size() ? unit.taggedCalls()[*tag] : nullptr;
}

}  // namespace pathprof
