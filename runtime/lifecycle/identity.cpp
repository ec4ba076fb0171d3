#include "runtime/lifecycle/identity.h"

#include <elf.h>

#include "proto/constants.h"
#include "runtime/memory/arena.h"
#include "runtime/memory/this_process.h"
#include "runtime/system/clock.h"
#include "runtime/system/libc.h"
#include "runtime/system/profile_path.h"
#include "runtime/system/settings.h"
#include "runtime/system/system.h"

namespace pathprof::rt {

void beginImage(uint32_t likely_pid) {
  const long pid = sys(SYS_getpid);
  process->pid = pid > 0 ? pid : likely_pid;
  process->sequence = 0;
  process->start_unix_ns = unixTime();
  process->written_until_ns = process->start_ns = now();
  uint64_t random = 0;
  sys(SYS_getrandom, &random, sizeof random, 1);
  process->id = random ^ (process->start_unix_ns * abi::kKeySpread + process->pid);
}

void describeProcess() {
  constexpr size_t kLongest = 2048;
  char text[kLongest];
  const long size = sys(SYS_readlinkat, AT_FDCWD, "/proc/self/exe", text, sizeof text);
  const auto* started_as = reinterpret_cast<const char*>(libc.getauxval(AT_EXECFN));
  if (size > 0) {
    process->program = keep(text, size);
  } else if (started_as != nullptr) {
    process->program = keep(started_as, length(started_as));
  }
  process->arguments = keep(text, readFile("/proc/self/cmdline", text, sizeof text));
  process->host = keep(hostName(), length(hostName()));
  process->schema = {schema::kBytes, sizeof schema::kBytes};
  if (settings.live) process->schema = keep(schema::kBytes, sizeof schema::kBytes);
}

}  // namespace pathprof::rt
