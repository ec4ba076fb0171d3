// How often each block can run in one call of its function.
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
