#include "runtime/record/this_thread.h"

#include <sys/prctl.h>

#include "runtime/base/text.h"
#include "runtime/system/system.h"

namespace pathprof::rt {

abi::ThreadHead no_head;
constinit thread_local ThreadWords this_thread = {&no_head, nullptr};
constinit thread_local LightThread light_thread = {};

void readName(Thread& thread) {
  ThreadProfile& profile = *thread.profile;
  if (profile.tid == 0) return;
  if (&thread == this_thread.thread) {
    sys(SYS_prctl, PR_GET_NAME, profile.name);
    return;
  }
  Text<48> path;
  (path << "/proc/self/task/").number(thread.tid) << "/comm";
  const size_t size = readFile(path.string(), profile.name, sizeof profile.name);
  if (size != 0) profile.name[size - 1] = '\0';
}

}  // namespace pathprof::rt
