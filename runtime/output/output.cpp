#include "runtime/output/output.h"

#include <errno.h>
#include <string.h>
#include <sys/wait.h>

#include "runtime/system/clock.h"
#include "runtime/system/system.held_file.h"
#include "runtime/system/message.h"
#include "runtime/system/own_stack.h"
#include "runtime/lifecycle/process.h"
#include "runtime/record/threads.h"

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
    waitWhile([] { return exchange(taken, true); });
  }
  ~Turn() { store(taken, false); }
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;

  static inline bool taken;

 private:
  SignalsBlocked blocked_;
};

HeldFile held;
bool is_suspended;
bool has_complained;
Ending last_ending;

long writeAll(long file, const Wire& wire) {
  for (size_t done = 0; done < wire.size();) {
    const long written = writeQuietly(file, wire.data() + done, wire.size() - done);
    if (written <= 0) return written < 0 ? written : -EIO;
    done += written;
  }
  return 0;
}

long openAndWrite(Path& path, const Wire& wire) {
  const long file = createFile(path, O_WRONLY | O_APPEND);
  if (file < 0) return file;
  const long result = writeAll(file, wire);
  // A network file system may tell of a full disk only now.
  const long closed = sys(SYS_close, file);
  return result < 0 ? result : closed;
}

// For a program that has used up its descriptors: a copy of the process can spare one. Its end
// raises no signal, and the program's own waits do not see it.
long writeFromCopy(Path& path, const Wire& wire) {
  const long child = sys(SYS_clone, 0, 0, 0, 0, 0);
  if (child == 0) {
    sys(SYS_close, 0);
    sys(SYS_exit, -openAndWrite(path, wire));
  }
  int status = 0;
  if (child < 0 || sys(SYS_wait4, child, &status, __WCLONE, 0) < 0) return -EMFILE;
  return WIFEXITED(status) ? -WEXITSTATUS(status) : -EMFILE;
}

bool append(const Wire& wire) {
  Path path;
  profilePath(process->pid, path);
  long result = -ENOMEM;
  if (!wire.failed()) {
    const long file = held.descriptor();
    result = file >= 0 ? writeAll(file, wire) : openAndWrite(path, wire);
    if (result == -EMFILE) result = writeFromCopy(path, wire);
  }
  if (result < 0 && !exchange(has_complained, true)) {
    say("cannot write ", path.string(), ": ", errorText(result));
  }
  return result == 0;
}

bool writeWhatIsNew(Ending ending) {
  const Turn turn;
  if (is_suspended) return true;
  settleThreads();
  Wire wire;
  OwnMemory memory;
  const bool counted = RunEncoder(memory, *process, wire).encode(ending, now());
  const bool is_repeat = ending.kind == last_ending.kind && ending.code == last_ending.code;
  if (!counted && is_repeat && hasEnded()) return true;
  last_ending = ending;
  const bool written = append(wire);
  process->sequence++;
  return written;
}

}  // namespace

bool writeRun(Ending ending) {
  bool written = false;
  if (isOwnProcess()) onOwnStack([&] { written = writeWhatIsNew(ending); });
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
  const Turn turn;
  if (held.descriptor() >= 0) return;
  onOwnStack([] {
    Path path;
    profilePath(process->pid, path);
    if (const long file = createFile(path, O_WRONLY | O_APPEND); file >= 0) held.hold(file);
  });
}

void suspendWriting(bool suspended) { store(is_suspended, suspended); }

void forgetParentsOutput() { Turn::taken = has_complained = false; }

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
