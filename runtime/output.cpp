#include "runtime/output.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "runtime/clock.h"
#include "runtime/message.h"
#include "runtime/process.h"
#include "runtime/threads.h"

namespace pathprof::rt {
namespace {

struct OwnMemory {
  template <typename T>
  static T* at(T* pointer, uint64_t /*count*/ = 1) {
    return pointer;
  }
};

// Writers take turns, so that a process does not end while another thread holds half of its counts.
// Counting never waits for this. A writer that has waited long enough goes ahead.
class Turn {
 public:
  Turn() {
    constexpr timespec kPause = {0, 1000000};
    for (unsigned waited = 0; exchange(taken, true) && waited < 10000; waited++) {
      sys(SYS_nanosleep, &kPause, 0);
    }
  }
  ~Turn() { store(taken, false); }
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;

  static inline bool taken;

 private:
  SignalsBlocked blocked_;
};

struct HeldFile {
  long descriptor;  // 0 if there is none.
  uint64_t device, inode;
};

HeldFile held;
bool is_suspended;
bool has_complained;

// The program may have closed it, and opened something else under its number.
bool stillHeld() {
  struct stat status;
  return held.descriptor != 0 && sys(SYS_fstat, held.descriptor, &status) == 0 &&
         status.st_dev == held.device && status.st_ino == held.inode;
}

long writeAll(long file, const Wire& wire) {
  for (size_t done = 0; done < wire.size();) {
    const long written = writeQuietly(file, wire.data() + done, wire.size() - done);
    if (written <= 0) return written < 0 ? written : -EIO;
    done += written;
  }
  return 0;
}

// Calls `use(path)`. The path is too large for a small stack.
template <typename Use>
void withProfilePath(Use use) {
  auto* path = reinterpret_cast<Path*>(mapMemory(sizeof(Path)));
  if (path == nullptr) return;
  profilePath(process->pid, *path);
  use(*path);
  unmapMemory(path, sizeof(Path));
}

bool append(const Wire& wire) {
  long result = -ENOMEM;
  withProfilePath([&](Path& path) {
    if (!wire.failed()) {
      const bool use_held = stillHeld();
      const long file = use_held ? held.descriptor : createFile(path, O_WRONLY | O_APPEND);
      result = file < 0 ? file : writeAll(file, wire);
      if (file >= 0 && !use_held) sys(SYS_close, file);
    }
    if (result < 0 && !exchange(has_complained, true)) {
      say("cannot write ", path.string(), ": ", errorText(result));
    }
  });
  return result == 0;
}

}  // namespace

bool writeRun(Ending ending) {
  // A child of vfork shares its parent's counters, and leaves them for the parent to write.
  if (sys(SYS_getpid) != process->pid) return false;
  const Turn turn;
  if (is_suspended) return true;
  settleThreads();
  Wire wire;
  OwnMemory memory;
  const bool counted = RunEncoder(memory, *process, wire).encode(ending, now());
  if (!counted && hasEnded()) return true;
  const bool written = append(wire);
  process->sequence++;
  return written;
}

void discardRun() {
  const Turn turn;
  settleThreads();
  Wire wire;
  OwnMemory memory;
  RunEncoder(memory, *process, wire).discard(now());
  if (process->sequence != 0) return;
  for (Life* life = load(process->lives); life != nullptr; life = life->next) {
    if (life->thread->life == life && life->thread->state == ThreadState::kRunning) {
      life->written_threads = life->threads - 1;
    }
  }
}

void holdProfileOpen() {
  constexpr int kOutOfTheWay = 200;
  if (sys(SYS_getpid) != process->pid) return;
  const Turn turn;
  if (stillHeld()) return;
  withProfilePath([](Path& path) {
    const long file = createFile(path, O_WRONLY | O_APPEND);
    if (file < 0) return;
    struct stat status;
    const long copy = sys(SYS_fcntl, file, F_DUPFD_CLOEXEC, kOutOfTheWay);
    if (copy > 0 && sys(SYS_fstat, copy, &status) == 0) held = {copy, status.st_dev, status.st_ino};
    sys(SYS_close, file);
  });
}

void suspendWriting(bool suspended) { store(is_suspended, suspended); }

void forgetParentsOutput() { Turn::taken = has_complained = false; }

long createFile(Path& path, int flags) {
  if (path.cut()) return -ENAMETOOLONG;
  char* letters = path.string();
  // Whoever starts a setuid program must not steer its writes with a link.
  flags |= O_CREAT | (settings.secure ? O_NOFOLLOW : 0);
  const long file = openFile(letters, flags);
  if (file != -ENOENT) return file;
  for (size_t i = 1; i < path.size(); i++) {
    if (letters[i] != '/') continue;
    letters[i] = '\0';
    sys(SYS_mkdirat, AT_FDCWD, letters, 0777);
    letters[i] = '/';
  }
  return openFile(letters, flags);
}

const char* errorText(long error) {
  const char* text = nullptr;
  keepingVectorRegisters([&] { text = strerrordesc_np(static_cast<int>(-error)); });
  return text != nullptr ? text : "unknown error";
}

}  // namespace pathprof::rt
