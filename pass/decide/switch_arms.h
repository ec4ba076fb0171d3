// The arms of a switch or a computed goto, with their labels in the source.
#pragma once

#include <vector>

#include "pass/ir/decisions.h"
#include "pass/ir/sources.h"
#include "pass/source/phrases.h"

namespace pathprof {

struct ArmEdge {
  llvm::Instruction* branch;
  unsigned successor;
  uint32_t arm;
};

struct SwitchArms {
  std::vector<SourceArm> arms;
  std::vector<ArmEdge> edges;
};

SwitchArms armsOf(Sources& sources, llvm::Instruction& branch);

// The labels before a block's code. `code` gets where that begins.
std::vector<Span> labelsOf(Sources& sources, const llvm::BasicBlock& block, Span& code);

inline Span spanOf(const llvm::DILocation& in, const Tokens& tokens, Phrase phrase) {
  return {in.getFile(), tokens.begin(phrase.first), tokens.end(phrase.last)};
}

inline Span pointOf(const llvm::DILocation* at) {
  return at != nullptr ? Span{at->getFile(), {at->getLine(), at->getColumn()}} : Span();
}

}  // namespace pathprof
