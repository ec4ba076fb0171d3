// A file that the runtime keeps open, because the program is about to lose the right to open it.
#pragma once

#include <stdint.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "runtime/system/system.h"

namespace pathprof::rt {

class HeldFile {
 public:
  // Takes over `file`, under a high number: programs count on getting the lowest free one.
  void hold(long file) {
    constexpr rlim_t kOutOfTheWay = 200;
    rlimit limit = {kOutOfTheWay, kOutOfTheWay};
    sys(SYS_prlimit64, 0, RLIMIT_NOFILE, 0, &limit);
    const rlim_t lowest = limit.rlim_cur > 2 * kOutOfTheWay ? kOutOfTheWay : limit.rlim_cur / 2;
    const long copy = sys(SYS_fcntl, file, F_DUPFD_CLOEXEC, lowest);
    sys(SYS_close, file);
    struct stat status;
    status.st_dev = status.st_ino = 0;
    if (copy <= 0) return;
    describe(copy, status);
    descriptor_ = copy, device_ = status.st_dev, inode_ = status.st_ino;
  }

  // Returns -1 if there is none. The program may have closed it and opened something else under its
  // number, and the user may have deleted or replaced the file. Where a seccomp filter forbids
  // asking, it is trusted.
  long descriptor() const {
    struct stat status;
    if (descriptor_ == 0) return -1;
    const long result = describe(descriptor_, status);
    if (result == -kForbidden) return descriptor_;
    const bool usable =
        result == 0 && status.st_dev == device_ && status.st_ino == inode_ && status.st_nlink != 0;
    return usable ? descriptor_ : -1;
  }

  void release() {
    if (const long file = descriptor(); file >= 0) sys(SYS_close, file);
    descriptor_ = 0;
  }

 private:
  static long describe(long file, struct stat& status) {
    const long result = sys(SYS_fstat, file, &status);
    return result != -kForbidden ? result : sys(SYS_newfstatat, file, "", &status, AT_EMPTY_PATH);
  }

  long descriptor_ = 0;
  uint64_t device_ = 0;
  uint64_t inode_ = 0;
};

}  // namespace pathprof::rt
