// The source text that locations point into, for what the IR does not say.
#pragma once

#include <memory>
#include <optional>

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instruction.h>

#include "pass/source/tokens.h"

namespace pathprof {

struct SourceToken {
  const Tokens* tokens = nullptr;
  size_t index = 0;
};

// Two locations can differ and yet be at one position.
inline Position positionOf(const llvm::Instruction& instruction) {
  const llvm::DILocation* at = instruction.getDebugLoc().get();
  return at != nullptr ? Position{at->getLine(), at->getColumn()} : Position();
}

class Sources {
 public:
  // Nothing if the file cannot be read, or no token begins there.
  std::optional<SourceToken> tokenAt(const llvm::DILocation* location);

  // The jump at the end of an arm has the location of its closing brace. Were that a line of the
  // block, `} else {` would have the count of the arm before it. Likewise the clean-up after an
  // exception would make a function's last line seem untested. In the IR such a jump is the same as
  // a `break`.
  bool isAtBrace(const llvm::DILocation& location);

 private:
  llvm::DenseMap<const llvm::DIFile*, std::unique_ptr<Tokens>> files_;  // Null if unreadable.
};

}  // namespace pathprof
