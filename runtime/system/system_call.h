// The one way by which the runtime reaches the kernel. It leaves errno alone, is no point of
// cancellation, and can be replaced by neither the program nor a sanitizer.
#pragma once

#include <sys/syscall.h>

#include "runtime/arch/machine.h"
#include "runtime/base/lock_free.h"

namespace pathprof::rt {

struct SystemCall {
  long number;
  long arguments[6];

  long make() const {
    return rawSyscall(number, arguments[0], arguments[1], arguments[2], arguments[3], arguments[4],
                      arguments[5]);
  }
};

template <typename... Arguments>
SystemCall systemCall(long number, Arguments... arguments) {
  return {number, {(long)arguments...}};
}

// The error of a call that was not made, because a seccomp filter might have killed for it.
inline constexpr long kForbidden = 250;

// Null until there is a filter (see seccomp.h).
inline bool (*filters_permit)(const SystemCall& call);

inline bool isPermitted(const SystemCall& call) {
  const auto permit = load(filters_permit);
  return permit == nullptr || permit(call);
}

[[gnu::noinline]] inline long makeIfPermitted(long number, long a, long b, long c, long d, long e,
                                              long f) {
  const SystemCall call = {number, {a, b, c, d, e, f}};
  return isPermitted(call) ? call.make() : -kForbidden;
}

// Returns a negative errno on failure.
template <typename... Arguments>
long sys(long number, Arguments... arguments) {
  const long words[6] = {(long)arguments...};
  return makeIfPermitted(number, words[0], words[1], words[2], words[3], words[4], words[5]);
}

}  // namespace pathprof::rt
