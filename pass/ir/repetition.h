// How often each block can run in one call of its function.
//
// The fastest form of a counter or timer is not the smallest. This picks one for each block: code
// in a loop must hold no register, and code at a dead end need only be short.
#pragma once

#include <cstdint>

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Function.h>

namespace pathprof {

enum class Repetition : uint8_t {
  kDeadEnd,  // At most once, on the way to a throw, a long jump or the program's end.
  kAtMostOnce,
  kInLoop,
};

llvm::DenseMap<const llvm::BasicBlock*, Repetition> repetitionsOf(const llvm::Function& function);

}  // namespace pathprof
