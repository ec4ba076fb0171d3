// Tells which inlined function an instruction came from.
//
// An inlined function keeps its frame, so the pass must know which code was its own. The inliner
// records that only in debug locations, and a unit compiled without -g has none. Such a unit is
// given stand-in locations, with no lines, which are removed at the end. No optimisation depends on
// locations, so the code stays the same.
#pragma once

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instruction.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace pathprof {

void addStandInLocations(llvm::Module& module);
void removeStandInLocations(llvm::Module& module);

// One inlined copy of a function is known by the location of the call that it replaced. Null stands
// for the function that holds them all.
using InlinedCopy = const llvm::DILocation*;

// In a function without a subprogram, locations are left over from its callees and mean nothing.
// In LLVM 18, what -g says of variables stands among the instructions, and is no code of theirs.
inline const llvm::DILocation* locationOf(const llvm::Instruction& instruction) {
  const bool meaningful = instruction.getFunction()->getSubprogram() != nullptr &&
                          !llvm::isa<llvm::DbgInfoIntrinsic>(instruction);
  return meaningful ? instruction.getDebugLoc().get() : nullptr;
}

inline InlinedCopy copyOf(const llvm::Instruction& instruction) {
  const llvm::DILocation* location = locationOf(instruction);
  return location != nullptr ? location->getInlinedAt() : nullptr;
}

// Whether it came from `copy`, or from a function that was inlined into that.
inline bool isWithin(const llvm::Instruction& instruction, InlinedCopy copy) {
  InlinedCopy outer = copyOf(instruction);
  while (outer != nullptr && outer != copy) outer = outer->getInlinedAt();
  return outer == copy;
}

// A location in the function itself, for instructions that the pass adds.
llvm::DebugLoc ownLocation(const llvm::Function& function);

}  // namespace pathprof
