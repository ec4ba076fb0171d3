#include "runtime/system/files.h"

#include <errno.h>
#include <sys/stat.h>

#include "runtime/system/settings.h"
#include "runtime/system/system.h"

namespace pathprof::rt {

long createFile(Path& path, int flags) {
  if (path.cut()) return -ENAMETOOLONG;
  char* letters = path.string();
  // Whoever starts a setuid program must not steer its writes with a link, nor get a file that
  // they can write by way of the umask.
  flags |= O_CREAT | (settings.secure ? O_NOFOLLOW : 0);
  const int mode = settings.secure ? 0644 : 0666;
  const long file = openFile(letters, flags, mode);
  if (file != -ENOENT) return file;
  for (size_t i = 1; i < path.size(); i++) {
    if (letters[i] != '/') continue;
    letters[i] = '\0';
    sys(SYS_mkdirat, AT_FDCWD, letters, 0777);
    letters[i] = '/';
  }
  return openFile(letters, flags, mode);
}

bool isStream(Path& path) {
  struct stat status;
  return sys(SYS_newfstatat, AT_FDCWD, path.string(), &status, 0) == 0 &&
         (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode));
}

uint64_t identifyRoot() {
  struct stat status;
  if (sys(SYS_newfstatat, AT_FDCWD, "/", &status, 0) != 0) return 0;
  return status.st_dev * abi::kKeySpread + status.st_ino;
}

const char* errorText(long error) {
  static constexpr struct {
    int number;
    char text[36];
  } kTexts[] = {{EPERM, "Operation not permitted"},
                {ENOENT, "No such file or directory"},
                {EIO, "Input/output error"},
                {ENOMEM, "Cannot allocate memory"},
                {EACCES, "Permission denied"},
                {EEXIST, "File exists"},
                {ENODEV, "No such device"},
                {ENOTDIR, "Not a directory"},
                {EISDIR, "Is a directory"},
                {EINVAL, "Invalid argument"},
                {ENFILE, "Too many open files in system"},
                {EMFILE, "Too many open files"},
                {EFBIG, "File too large"},
                {ENOSPC, "No space left on device"},
                {EROFS, "Read-only file system"},
                {EPIPE, "Broken pipe"},
                {ENAMETOOLONG, "File name too long"},
                {ELOOP, "Too many levels of symbolic links"},
                {ESTALE, "Stale file handle"},
                {EDQUOT, "Disk quota exceeded"},
                {kForbidden, "A seccomp filter forbids it"}};
  for (const auto& [number, text] : kTexts) {
    if (number == -error) return text;
  }
  static char other[] = "errno 000";
  for (long rest = -error, at = sizeof other - 2; other[at] != ' '; rest /= 10, at--) {
    other[at] = static_cast<char>('0' + rest % 10);
  }
  return other;
}

}  // namespace pathprof::rt
