#include "runtime/lifecycle/compiler_rt.h"

#include "runtime/memory/this_process.h"
#include "runtime/output/output.h"
#include "runtime/system/libc.h"
#include "runtime/system/message.h"
#include "runtime/system/profile_path.h"
#include "runtime/system/settings.h"

namespace pathprof::rt {

void setFileName(const char* name) {
  static bool has_said;
  if (!settings.has_file) {
    setProfileName(name);
    reopenHeldProfile();
  } else if (!exchange(has_said, true)) {
    say("PATHPROF_FILE is set, so __llvm_profile_set_filename is ignored");
  }
}

char* copyOfFileName(bool only_folder) {
  Path path;
  profilePath(process->pid, path);
  char* letters = path.string();
  for (size_t end = path.size(); only_folder && end != 0 && letters[end - 1] != '/'; end--) {
    letters[end - 1] = '\0';
  }
  const size_t size = length(letters) + 1;
  void* copy = libc.malloc != nullptr ? libc.malloc(size) : nullptr;
  if (copy != nullptr) copyBytes(copy, letters, size);
  return static_cast<char*>(copy);
}

void refuseCall(const char* function, bool& has_said) {
  if (!exchange(has_said, true)) say(function, " is not supported, and did nothing");
}

}  // namespace pathprof::rt
