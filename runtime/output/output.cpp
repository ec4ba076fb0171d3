#include "runtime/output/output.h"

#include <errno.h>
#include <sys/wait.h>

#include "runtime/encode/run_encoder.h"
#include "runtime/memory/this_process.h"
#include "runtime/record/threads.h"
#include "runtime/system/clock.h"
#include "runtime/system/files.h"
#include "runtime/system/held_file.h"
#include "runtime/system/message.h"
#include "runtime/system/own_stack.h"

namespace pathprof::rt {
namespace {

struct MappedPages {
  static char* map(size_t size) { return mapMemory(size); }
  static void unmap(void* address, size_t size) { unmapMemory(address, size); }
  static void copy(void* to, const void* from, size_t size) { copyBytes(to, from, size); }
};

using Run = Wire<MappedPages>;

// Writers take turns, so that a process does not end while another thread holds half of its counts.
// Counting never waits for this. A writer that has waited long enough goes ahead.
class WritersTurn {
 public:
  WritersTurn() {
    waitWhile([] { return exchange(taken, true); });
  }
  ~WritersTurn() { store(taken, false); }
  WritersTurn(const WritersTurn&) = delete;
  WritersTurn& operator=(const WritersTurn&) = delete;

  static inline bool taken;

 private:
  SignalsBlocked blocked_;
};

HeldFile held;
bool is_suspended;
bool has_complained;
bool has_ended;
Ending last_ending;

long writeAll(long file, const Run& wire) {
  for (size_t done = 0; done < wire.size();) {
    const long written = writeQuietly(file, wire.data() + done, wire.size() - done);
    if (written <= 0) return written < 0 ? written : -EIO;
    done += written;
  }
  return 0;
}

long openAndWrite(Path& path, const Run& wire) {
  const long file = createFile(path, O_WRONLY | O_APPEND);
  if (file < 0) return file;
  const long result = writeAll(file, wire);
  // A network file system may tell of a full disk only now.
  const long closed = sys(SYS_close, file);
  return result < 0 ? result : closed;
}

// For a program that has used up its descriptors: a copy of the process can spare one. Its end
// raises no signal, and the program's own waits do not see it.
long writeFromCopy(Path& path, const Run& wire) {
  const long child = sys(SYS_clone, 0, 0, 0, 0, 0);
  if (child == 0) {
    sys(SYS_close, 0);
    sys(SYS_exit, -openAndWrite(path, wire));
  }
  int status = 0;
  if (child < 0 || sys(SYS_wait4, child, &status, __WCLONE, 0) < 0) return -EMFILE;
  return WIFEXITED(status) ? -WEXITSTATUS(status) : -EMFILE;
}

bool append(const Run& wire) {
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

// The encoder can also read a copy of another process's memory. This is its view of the real thing.
struct OwnMemory {
  template <typename T>
  static T* at(T* pointer, uint64_t /*count*/ = 1) {
    return pointer;
  }
};

bool writeWhatIsNew(Ending ending) {
  const WritersTurn turn;
  if (is_suspended) return true;
  settleThreads();
  Run wire;
  OwnMemory memory;
  const bool counted = RunEncoder(memory, *process, wire).encode(ending, now());
  const bool is_repeat = ending.kind == last_ending.kind && ending.code == last_ending.code;
  if (!counted && is_repeat && load(has_ended)) return true;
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

void writeLastRun(Ending ending) {
  writeRun(ending);
  store(has_ended, true);
}

void discardRun() {
  const WritersTurn turn;
  settleThreads();
  Run wire;
  OwnMemory memory;
  RunEncoder(memory, *process, wire).discard(now());
  if (process->sequence != 0) return;
  for (ThreadProfile* profile = load(process->profiles); profile != nullptr;
       profile = profile->next) {
    if (profile->thread->profile == profile && profile->thread->state == ThreadState::kRunning) {
      profile->written_threads = profile->threads - 1;
    }
  }
}

void holdProfileOpen() {
  const WritersTurn turn;
  if (held.descriptor() >= 0) return;
  onOwnStack([] {
    Path path;
    profilePath(process->pid, path);
    if (const long file = createFile(path, O_WRONLY | O_APPEND); file >= 0) held.hold(file);
  });
}

void suspendWriting(bool suspended) { store(is_suspended, suspended); }

void forgetParentsOutput() { WritersTurn::taken = has_complained = has_ended = false; }

}  // namespace pathprof::rt
