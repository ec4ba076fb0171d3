// sigaction, as the kernel has it.
#pragma once

#include <signal.h>
#include <stdint.h>

#include "runtime/system/system.h"

namespace pathprof::rt {

using Handler = void (*)(int, siginfo_t*, void*);

inline constexpr uint64_t kHasRestorer = 0x04000000;

struct Action {
  Handler handler;
  uint64_t flags;
  void (*restorer)();  // Where the handler returns to.
  uint64_t mask;

  bool isDefault() const { return handler == nullptr; }
  bool ignores() const {
    return reinterpret_cast<void*>(handler) == reinterpret_cast<void*>(SIG_IGN);
  }
};

inline bool changeAction(int signal, const Action* action, Action* old) {
  return sys(SYS_rt_sigaction, signal, action, old, sizeof action->mask) == 0;
}

}  // namespace pathprof::rt
