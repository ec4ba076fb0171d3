#include "pass/target/waiting_calls.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/IR/InstrTypes.h>

namespace pathprof {

using namespace llvm;

namespace {

// A condition variable is left out, as its caller holds a lock.
constexpr StringLiteral kWaitingFunctions[] = {
    "sleep",  "usleep",  "nanosleep",  "clock_nanosleep", "poll",     "ppoll",
    "select", "pselect", "epoll_wait", "epoll_pwait",     "accept",   "accept4",
    "read",   "recv",    "recvfrom",   "recvmsg",         "sem_wait", "sem_timedwait",
};

}  // namespace

bool isWaitingCall(const Instruction& instruction) {
  const auto* call = dyn_cast<CallBase>(&instruction);
  const Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  return callee != nullptr && callee->isDeclaration() &&
         is_contained(kWaitingFunctions, callee->getName());
}

}  // namespace pathprof
