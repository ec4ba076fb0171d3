#include "runtime/memory/this_process.h"

#include "runtime/base/lock_free.h"
#include "runtime/encode/trouble_text.h"
#include "runtime/system/message.h"

namespace pathprof::rt {

Process* process;

namespace {

// The kernel clears this in every child that has its own memory, however that was made.
uint8_t never_cleared = 1;
uint8_t* mark = &never_cleared;

}  // namespace

void markProcess() {
  if (mark == &never_cleared) {
    char* page = mapMemory(pageSize());
    if (page == nullptr) return;
    sys(SYS_madvise, page, pageSize(), MADV_WIPEONFORK);
    mark = reinterpret_cast<uint8_t*>(page);
  }
  store(*mark, 1);
}

bool isUnmarkedCopy() { return load(*mark) == 0; }

bool isOwnProcess() {
  const long pid = sys(SYS_getpid);
  return !isUnmarkedCopy() && (pid == process->pid || pid == -kForbidden);
}

void report(Trouble trouble) {
  const uint64_t bit = uint64_t{1} << trouble;
  if ((load(process->troubles) & bit) != 0) return;
  const bool first = (__atomic_fetch_or(&process->troubles, bit, __ATOMIC_RELAXED) & bit) == 0;
  if (first && (trouble == kOutOfMemory || trouble == kTooManyUnits)) say(describe(trouble));
}

}  // namespace pathprof::rt
