// The profiler's only voice in the program: single lines on stderr.
#pragma once

#include <signal.h>
#include <time.h>

#include "runtime/base/text.h"
#include "runtime/system/system.h"

namespace pathprof::rt {

// A write that raises no signal: a closed pipe or a size limit must not kill the program. Returns
// as the system call does.
inline long writeQuietly(long file, const void* data, size_t size) {
  const SignalsBlocked blocked;
  uint64_t pending = 0;
  sys(SYS_rt_sigpending, &pending, sizeof pending);
  const long result = sys(SYS_write, file, data, size);
  if (result < 0) {
    const uint64_t caused = ((uint64_t{1} << SIGPIPE | uint64_t{1} << SIGXFSZ) >> 1) & ~pending;
    const timespec no_wait = {};
    sys(SYS_rt_sigtimedwait, &caused, 0, &no_wait, sizeof caused);
  }
  return result;
}

[[gnu::noinline]] inline void sayParts(const char* const* parts, size_t count) {
  Text<512> line;
  line << "pathprof: ";
  for (size_t i = 0; i < count; i++) {
    // A long path loses its middle, so that the reason after it still fits.
    constexpr size_t kEnds = 150;
    const size_t size = length(parts[i]);
    for (size_t at = 0; at < size; at++) {
      if (at == kEnds && size > 2 * kEnds) line << "...", at = size - kEnds;
      line << (static_cast<unsigned char>(parts[i][at]) < ' ' ? '?' : parts[i][at]);
    }
  }
  char* letters = line.string();
  letters[line.size()] = '\n';
  writeQuietly(2, letters, line.size() + 1);
}

template <typename... Parts>
void say(const Parts&... parts) {
  const char* const all[] = {parts...};
  sayParts(all, sizeof...(parts));
}

}  // namespace pathprof::rt
