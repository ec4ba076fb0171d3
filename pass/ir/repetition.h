// How often each block can run in one call of its function.
#pragma once

#include <cstdint>

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Function.h>

namespace pathprof {

enum class Pace : uint8_t {
  kLast,  // Once, on the way to a throw, a long jump or the program's end.
  kOnce,  // At most once.
  kLoop,
};

llvm::DenseMap<const llvm::BasicBlock*, Pace> pacesOf(const llvm::Function& function);

}  // namespace pathprof
