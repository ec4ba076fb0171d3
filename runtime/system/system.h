// The kernel, reached without libc: no errno, no cancellation, and nothing that the program or a
// sanitizer can interpose.
#pragma once

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>

#include "runtime/arch/machine.h"
#include "runtime/base/round_up.h"

namespace pathprof::rt {

template <typename... Arguments>
long sys(long number, Arguments... arguments) {
  const long words[6] = {(long)arguments...};
  return rawSyscall(number, words[0], words[1], words[2], words[3], words[4], words[5]);
}

// Zeroed memory that costs nothing until it is touched, or null.
inline char* mapMemory(size_t size) {
  const long address = sys(SYS_mmap, 0, size, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (address < 0) return nullptr;
  sys(SYS_madvise, address, size, MADV_NOHUGEPAGE);
  return reinterpret_cast<char*>(address);
}

inline void unmapMemory(void* address, size_t size) { sys(SYS_munmap, address, size); }

// Whether eight bytes can be read there. This call reads its argument, and then refuses it.
inline bool isReadable(const void* address) {
  return address != nullptr && sys(SYS_rt_sigprocmask, -1, address, 0, 8) != -EFAULT;
}

inline long openFile(const char* path, int flags, int mode = 0) {
  return sys(SYS_openat, AT_FDCWD, path, flags | O_CLOEXEC | O_NOCTTY, mode);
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

// Blocks this thread's signals while it lives.
class SignalsBlocked {
 public:
  SignalsBlocked() {
    const uint64_t all = ~uint64_t{0};
    sys(SYS_rt_sigprocmask, SIG_BLOCK, &all, &before_, sizeof all);
  }
  ~SignalsBlocked() { sys(SYS_rt_sigprocmask, SIG_SETMASK, &before_, 0, sizeof before_); }
  SignalsBlocked(const SignalsBlocked&) = delete;
  SignalsBlocked& operator=(const SignalsBlocked&) = delete;

 private:
  uint64_t before_ = 0;
};

}  // namespace pathprof::rt
