#include "runtime/lifecycle/locked_memory.h"

#include <sys/resource.h>

#include "runtime/memory/this_process.h"
#include "runtime/record/light.h"
#include "runtime/record/signal_stack.h"
#include "runtime/record/this_thread.h"
#include "runtime/system/system.h"

namespace pathprof::rt {
namespace {

struct Range {
  uintptr_t start, end;
};

template <typename Visit>
void eachOwnRange(Visit visit) {
  // Its first and last pages are shared with the program's own data.
  const auto unused = reinterpret_cast<uintptr_t>(&no_head);
  visit(Range{roundUp(unused, pageSize()), (unused + sizeof no_head) / pageSize() * pageSize()});
  for (const Chunk* chunk = load(process->chunks); chunk != nullptr; chunk = chunk->next) {
    const auto start = reinterpret_cast<uintptr_t>(chunk);
    visit(Range{start, start + chunk->size});
  }
  for (const Thread* thread = load(process->threads); thread != nullptr; thread = thread->next) {
    const auto head = reinterpret_cast<uintptr_t>(thread->head);
    visit(Range{head - kSignalStackSize, roundUp(head + sizeof *thread->head, pageSize())});
    const auto light = reinterpret_cast<uintptr_t>(load(thread->light));
    if (light != 0) visit(Range{light, light + roundUp(kLightStateSize, pageSize())});
  }
}

// Each line of /proc/self/maps begins "start-end ", in hexadecimal.
template <typename Visit>
bool eachMapping(Visit visit) {
  const long file = openFile("/proc/self/maps", O_RDONLY);
  if (file < 0) return false;
  char text[512];
  uintptr_t start = 0, end = 0;
  uintptr_t* number = &start;
  for (long size; (size = sys(SYS_read, file, text, sizeof text)) > 0;) {
    for (const char* at = text; at != text + size; at++) {
      if (*at == '\n') {
        // The vsyscall page is listed, but is no mapping.
        if (static_cast<intptr_t>(start) >= 0) visit(Range{start, end});
        start = end = 0, number = &start;
      } else if (*at == ' ' || number == nullptr) {
        number = nullptr;
      } else if (*at == '-') {
        number = &end;
      } else {
        *number = *number * 16 + (*at <= '9' ? *at - '0' : *at - 'a' + 10);
      }
    }
  }
  sys(SYS_close, file);
  return true;
}

// The kernel may have joined a mapping of the runtime's to one of the program's.
void lockAroundOwnRanges(Range rest, int flags) {
  while (rest.start < rest.end) {
    Range first_own = {rest.end, rest.end};
    eachOwnRange([&](Range own) {
      if (own.end > rest.start && own.start < first_own.start) first_own = own;
    });
    if (first_own.start > rest.start)
      sys(SYS_mlock2, rest.start, first_own.start - rest.start, flags);
    rest.start = first_own.end;
  }
}

}  // namespace

void unlockOwnMemory() {
  eachOwnRange([](Range own) { sys(SYS_munlock, own.start, own.end - own.start); });
}

bool lockAllButOwnMemory(int flags) {
  rlimit limit = {};
  uint64_t size = 0;
  if (sys(SYS_mlockall, flags) != -ENOMEM || !isPermitted(systemCall(SYS_mlock2)) ||
      sys(SYS_prlimit64, 0, RLIMIT_MEMLOCK, 0, &limit) != 0 ||
      !eachMapping([&](Range each) { size += each.end - each.start; })) {
    return false;
  }
  eachOwnRange([&](Range own) { size -= own.end - own.start; });
  if (size > limit.rlim_cur) return false;
  eachMapping([&](Range each) {
    lockAroundOwnRanges(each, (flags & MCL_ONFAULT) != 0 ? MLOCK_ONFAULT : 0);
  });
  return (flags & MCL_FUTURE) == 0 || sys(SYS_mlockall, flags & ~MCL_CURRENT) == 0;
}

}  // namespace pathprof::rt
