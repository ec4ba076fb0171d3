// Keeps the runtime from making a system call for which a seccomp filter would kill the program.
//
// The kernel does not say what a filter permits. But where the program installs one itself, the
// runtime takes a copy, and runs that before each call of its own. A filter that it cannot read
// is taken to permit next to nothing. Filters apply to all threads alike, as nothing shows which
// threads inherit one.
#pragma once

#include <linux/filter.h>

#include "runtime/system/system_call.h"

namespace pathprof::rt {

struct Filter {
  Filter* next;
  const sock_filter* program;
  size_t size;
  bool is_listed;
  bool is_in_force;

  bool permits(const SystemCall& call) const;
};

// Each gives a filter that is not yet in force. Without memory for a copy, it is the unknown one.
Filter& copyFilter(const sock_filter* program, size_t size);
Filter& strictFilter();   // As SECCOMP_MODE_STRICT.
Filter& unknownFilter();  // It permits write, mmap and munmap.

void enforce(Filter& filter);

struct Launch {
  uint32_t pid;  // 0 if it is not known.
  bool is_confined;
};

// Looks for a filter that the process has and its parent has not. Such a one was made for this
// program, and is taken to permit only what the loader needs, and `write`. One that the parent has
// too is a container's, and is made for any program. So is one that comes from
// systemd or from a container's monitor.
Launch enforceLaunchersFilter();

}  // namespace pathprof::rt
