#include "runtime/system/files.h"

#include <errno.h>
#include <string.h>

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

const char* errorText(long error) {
  const char* text = nullptr;
  keepingVectorRegisters([&] { text = strerrordesc_np(static_cast<int>(-error)); });
  return text != nullptr ? text : "unknown error";
}

}  // namespace pathprof::rt
