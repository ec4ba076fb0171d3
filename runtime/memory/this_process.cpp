#include "runtime/memory/this_process.h"

#include "runtime/base/lock_free.h"
#include "runtime/encode/trouble_text.h"
#include "runtime/system/message.h"

namespace pathprof::rt {

Process* process;

bool isOwnProcess() { return sys(SYS_getpid) == process->pid; }

void report(Trouble trouble) {
  const uint64_t bit = uint64_t{1} << trouble;
  if ((load(process->troubles) & bit) != 0) return;
  const bool first = (__atomic_fetch_or(&process->troubles, bit, __ATOMIC_RELAXED) & bit) == 0;
  if (first && (trouble == kOutOfMemory || trouble == kTooManyUnits)) say(describe(trouble));
}

}  // namespace pathprof::rt
