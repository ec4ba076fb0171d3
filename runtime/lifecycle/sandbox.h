// Gets ready for a seccomp filter, while all that takes is still permitted: it opens the profile,
// maps memory ahead, and gives up what could not work under the filter. See system/seccomp.h.
#pragma once

#include <linux/filter.h>
#include <stdint.h>

#include "runtime/abi/abi.h"

namespace pathprof::rt {

// Before each of the ways to install one.
void beforeFilter(const sock_fprog* filter);
void beforeStrictMode();
void beforeLibseccomp(const void* context, const abi::Callee& load,
                      int (*export_filter)(const void*, int));

void afterFilter(bool was_installed);

// For one that is installed where the runtime cannot see it.
void expectUnknownFilter();

// Before the program forbids reading the processor's counter.
void avoidCounter();

// Gives up the fine clock, if reading it is a system call that is forbidden.
void avoidForbiddenClock();

}  // namespace pathprof::rt
