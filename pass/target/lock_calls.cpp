#include "pass/target/lock_calls.h"

#include <llvm/IR/InstrTypes.h>

namespace pathprof {

using namespace llvm;

namespace {

struct LockFunction {
  StringLiteral name;
  abi::LockUse use;
  unsigned operand = 0;
  bool is_indirect = false;
};

// libstdc++ has its mutexes in headers, and libc++ in the library. In both, a std::mutex begins
// with its pthread_mutex_t, and a std::unique_lock with the address of its mutex.
constexpr LockFunction kLockFunctions[] = {
    {"pthread_mutex_lock", abi::LockUse::kMutex},
    {"pthread_mutex_timedlock", abi::LockUse::kMutex},
    {"pthread_mutex_clocklock", abi::LockUse::kMutex},
    {"pthread_rwlock_rdlock", abi::LockUse::kRead},
    {"pthread_rwlock_timedrdlock", abi::LockUse::kRead},
    {"pthread_rwlock_clockrdlock", abi::LockUse::kRead},
    {"pthread_rwlock_wrlock", abi::LockUse::kWrite},
    {"pthread_rwlock_timedwrlock", abi::LockUse::kWrite},
    {"pthread_rwlock_clockwrlock", abi::LockUse::kWrite},
    {"pthread_mutex_unlock", abi::LockUse::kRelease},
    {"pthread_rwlock_unlock", abi::LockUse::kRelease},
    {"pthread_cond_wait", abi::LockUse::kRelease, 1},
    {"pthread_cond_timedwait", abi::LockUse::kRelease, 1},
    {"pthread_cond_clockwait", abi::LockUse::kRelease, 1},
    {"_ZNSt18condition_variable4waitERSt11unique_lockISt5mutexE", abi::LockUse::kRelease, 1, true},
    {"_ZNSt3__15mutex4lockEv", abi::LockUse::kMutex},
    {"_ZNSt3__15mutex6unlockEv", abi::LockUse::kRelease},
    {"_ZNSt3__115recursive_mutex4lockEv", abi::LockUse::kMutex},
    {"_ZNSt3__115recursive_mutex6unlockEv", abi::LockUse::kRelease},
    {"_ZNSt3__118condition_variable4waitERNS_11unique_lockINS_5mutexEEE", abi::LockUse::kRelease, 1,
     true},
};

}  // namespace

std::optional<LockCall> lockCallOf(const Instruction& instruction) {
  const auto* call = dyn_cast<CallBase>(&instruction);
  const Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  if (callee == nullptr || !callee->isDeclaration()) return std::nullopt;
  for (const LockFunction& known : kLockFunctions) {
    if (callee->getName() != known.name || call->arg_size() <= known.operand) continue;
    Value* operand = call->getArgOperand(known.operand);
    if (operand->getType()->isPointerTy()) return LockCall{known.use, operand, known.is_indirect};
  }
  return std::nullopt;
}

}  // namespace pathprof
