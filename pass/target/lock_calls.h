// Knows the library functions that take and release locks.
#pragma once

#include <optional>

#include <llvm/IR/Instruction.h>

#include "runtime/abi/abi.h"

namespace pathprof {

struct LockCall {
  abi::LockUse use;
  llvm::Value* operand;  // The address of a pthread_mutex_t or a pthread_rwlock_t,
  bool is_indirect;      // or of a pointer to that.
};

std::optional<LockCall> lockCallOf(const llvm::Instruction& instruction);

}  // namespace pathprof
