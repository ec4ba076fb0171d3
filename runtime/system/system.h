// Small uses of the kernel.
#pragma once

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stddef.h>
#include <stdint.h>
#include <time.h>

#include "runtime/system/pages.h"
#include "runtime/system/system_call.h"

namespace pathprof::rt {

inline long openFile(const char* path, int flags, int mode = 0) {
  // For reading, these are the flags that the loader uses, and so the likeliest to be permitted.
  return sys(SYS_openat, AT_FDCWD, path, flags | O_CLOEXEC | (flags != O_RDONLY ? O_NOCTTY : 0),
             mode);
}

// False if the first word there is known not to be readable. Either call reads its argument, and
// then refuses it.
inline bool isReadable(const void* address) {
  if (address == nullptr) return false;
  const long result = sys(SYS_rt_sigprocmask, -1, address, 0, 8);
  if (result != -kForbidden) return result != -EFAULT;
  const long file = sys(SYS_openat, -1, address, O_RDONLY | O_CLOEXEC);
  if (file >= 0) sys(SYS_close, file);
  return file != -EFAULT;
}

// 0 if the kernel may not be asked.
inline uint32_t threadId() {
  const long id = sys(SYS_gettid);
  return id > 0 ? id : 0;
}

// Sleeps while `condition()` holds, for about ten seconds at most.
template <typename Condition>
void waitWhile(Condition condition) {
  constexpr timespec kPause = {0, 1000000};
  for (unsigned waited = 0; condition() && waited < 10000; waited++) sys(SYS_nanosleep, &kPause, 0);
}

// Reads the start of a file. Returns the number of bytes, which is 0 on failure.
inline size_t readFile(const char* path, char* to, size_t capacity) {
  const long file = openFile(path, O_RDONLY);
  if (file < 0) return 0;
  const long size = sys(SYS_read, file, to, capacity);
  sys(SYS_close, file);
  return size < 0 ? 0 : size;
}

// Blocks this thread's signals while it lives, where that is permitted.
class SignalsBlocked {
 public:
  [[gnu::noinline]] SignalsBlocked() {
    const uint64_t all = ~uint64_t{0};
    has_blocked_ = isPermitted(restore()) &&
                   sys(SYS_rt_sigprocmask, SIG_BLOCK, &all, &before_, sizeof all) == 0;
  }
  [[gnu::noinline]] ~SignalsBlocked() {
    if (has_blocked_) restore().make();
  }
  SignalsBlocked(const SignalsBlocked&) = delete;
  SignalsBlocked& operator=(const SignalsBlocked&) = delete;

 private:
  SystemCall restore() const {
    return systemCall(SYS_rt_sigprocmask, SIG_SETMASK, &before_, 0, sizeof before_);
  }

  uint64_t before_ = 0;
  bool has_blocked_;
};

}  // namespace pathprof::rt
