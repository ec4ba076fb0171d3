#include "runtime/output/output.h"

#include <errno.h>
#include <sys/wait.h>
#include <unistd.h>

#include "runtime/encode/run_encoder.h"
#include "runtime/memory/live_file.h"
#include "runtime/memory/this_process.h"
#include "runtime/output/discard.h"
#include "runtime/output/family.h"
#include "runtime/record/choosing.h"
#include "runtime/record/journal.h"
#include "runtime/record/locks.h"
#include "runtime/record/threads.h"
#include "runtime/system/clock.h"
#include "runtime/system/files.h"
#include "runtime/system/held_file.h"
#include "runtime/system/message.h"
#include "runtime/system/own_stack.h"
#include "runtime/system/settings.h"

namespace pathprof::rt {
namespace {

struct MappedPages {
  static char* map(size_t size) { return mapMemory(size); }
  static void unmap(void* address, size_t size) { unmapMemory(address, size); }
  static void prefetch(const void* address) { rt::prefetch(address); }
  static void copy(void* to, const void* from, size_t size) { copyBytes(to, from, size); }
};

using OwnRun = Run<MappedPages>;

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
uint64_t first_root;  // As identifyRoot gave it when the profile was first held.
bool is_suspended;
bool is_behind;  // The last write failed, and that has been said.
bool has_ended;
Ending last_ending;
uint64_t leaving_ns;  // When the process last wrote a run that should be its last.
uint32_t continuations;

long reopenForReadingToo(Path& path) {
  return openFile(path.string(), O_RDWR | O_APPEND | (settings.secure ? O_NOFOLLOW : 0));
}

// A profile that is rotated must be opened anew. That is tried only where its name still means what
// it did, and where any descriptor can be written to. Returns -1 for that, or else the held one.
long heldProfileUnlessRotated(Path& path) {
  constexpr long kUsualDescriptor = 3;
  const long kept = held.descriptor();
  if (kept < 0 || (settings.every_ns == 0 && !profileNameHasTime())) return kept;
  if (first_root == 0 || identifyRoot() != first_root ||
      !isPermitted(systemCall(SYS_write, kUsualDescriptor, &path, kSmallestPage)) ||
      !isPermitted(systemCall(SYS_close, kUsualDescriptor))) {
    return kept;
  }
  const long file = createFile(path, O_WRONLY | O_APPEND | O_NONBLOCK);
  return file < 0 ? kept : (sys(SYS_close, file), -1);
}

// Appends the runs of one writing to the profile.
class Appender {
 public:
  explicit Appender(uint64_t unix_ns) {
    profilePath(process->pid, path_, unix_ns);
    held_ = heldProfileUnlessRotated(path_);
  }

  // If it has, the run goes to the very file that was looked at, whatever is renamed meanwhile.
  bool hasModules(uint64_t sum_of_ids) {
    landmarks_ = Landmarks(sum_of_ids, path_);
    if (!landmarks_.exist()) return false;
    if (held_ >= 0) return landmarks_.areAllIn(held_);
    file_ = reopenForReadingToo(path_);
    if (file_ >= 0 && !landmarks_.areAllIn(file_)) closeFile();
    return file_ >= 0;
  }

  bool append(const OwnRun& run) {
    const bool is_repeat =
        run.ending.kind == last_ending.kind && run.ending.code == last_ending.code;
    if (!run.has_counts && !run.failed() && is_repeat && load(has_ended)) {
      return closeFile(), true;
    }
    if (!run.piece.is_first && run.takings.count() == 0 && !run.failed()) return closeFile(), true;
    const long written = run.failed() ? -ENOMEM : write(run);
    const long closed = written == kNotClosed ? -EIO : closeFile();
    error_ = written < 0 ? written : closed;
    if (error_ < 0 && !is_behind) say("cannot write ", path_.string(), ": ", errorText(error_));
    is_behind = error_ < 0;
    if (written < 0) return false;
    // A network file system may tell of a full disk only on closing. The run may then be there or
    // not, and to write its counts again could double them.
    if (closed < 0) report(kWriteLost);
    last_ending = run.ending;
    continuations = run.continuations;
    process->sequence++;
    return true;
  }

  bool hasFailed() const { return error_ < 0; }

 private:
  // In place of an error number: a copy of the process wrote the run, and could not close the file.
  static constexpr long kNotClosed = 255;

  long write(const OwnRun& run) {
    if (file_ >= 0) return writeTo(file_, run);
    if (held_ >= 0) return writeTo(held_, run);
    const long result = openAndWrite(run);
    return result == -EMFILE ? writeFromCopy(run) : result;
  }

  long writeTo(long file, const OwnRun& run) {
    const char* const end = run.wire.data() + run.wire.size();
    unsigned writes = 0;
    for (const char* rest = run.wire.data(); rest != end; writes++) {
      const long written = writeQuietly(file, rest, end - rest);
      if (written <= 0) return written < 0 ? written : -EIO;
      rest += written;
    }
    // Another process can tear a run that takes two writes. And most programs write once, so they
    // are spared the system call.
    const bool more_may_follow = run.ending.kind == EndingKind::kDump ||
                                 run.ending.kind == EndingKind::kExec || process->generation > 1;
    if (writes == 1 && more_may_follow) landmarks_.add(file, end);
    return 0;
  }

  long openAndWrite(const OwnRun& run) {
    file_ = createFile(path_, O_WRONLY | O_APPEND);
    return file_ < 0 ? file_ : writeTo(file_, run);
  }

  // For a program that has used up its descriptors: a copy of the process can spare one. Its end
  // raises no signal, and the program's own waits do not see it.
  long writeFromCopy(const OwnRun& run) {
    const long child = sys(SYS_clone, 0, 0, 0, 0, 0);
    if (child == 0) {
      sys(SYS_close, 0);
      const long written = openAndWrite(run);
      sys(SYS_exit, written == 0 && closeFile() < 0 ? kNotClosed : -written);
    }
    int status = 0;
    if (child < 0 || sys(SYS_wait4, child, &status, __WCLONE, 0) < 0) return -EMFILE;
    if (!WIFEXITED(status)) return -EMFILE;
    return WEXITSTATUS(status) == kNotClosed ? kNotClosed : -WEXITSTATUS(status);
  }

  long closeFile() {
    const long file = exchange(file_, -1);
    return file >= 0 ? sys(SYS_close, file) : 0;
  }

  Path path_;
  Landmarks landmarks_;
  long held_ = -1;
  long file_ = -1;  // Open for one run, unless the profile is held.
  long error_ = 0;
};

// The encoder can also read a copy of another process's memory. This is its view of the real thing.
struct OwnMemory {
  template <typename T>
  static T* at(T* pointer, uint64_t /*count*/ = 1) {
    return pointer;
  }
};

// The pieces of one write belong in one file. But whoever collects rotated files must know when one
// is finished, so a piece that comes late goes to the current one.
uint64_t timeOfFile(const Piece& piece, uint64_t unix_ns) {
  constexpr uint64_t kLateNs = 5000000000;
  static uint64_t first_unix_ns;
  if (piece.is_first) first_unix_ns = unix_ns;
  return unix_ns - first_unix_ns < kLateNs ? first_unix_ns : unix_ns;
}

// The caller has the writers' turn.
bool writeWhatIsNew(Ending ending, const Piece& piece) {
  if (is_suspended) return true;
  settleThreads(piece);
  nameLocks();
  if (isRelativeLosingCounts()) report(kWriteLost);
  OwnMemory memory;
  OwnRun run;
  run.piece = piece;
  run.continuations = continuations;
  run.unix_ns = unixTime();
  Appender appender(timeOfFile(piece, run.unix_ns));
  RunEncoder(memory, *process, run, appender).encode(ending, now());
  setLosingCounts(appender.hasFailed() && ending.kind != EndingKind::kDump && !hasLiveFile());
  if (ending.kind != EndingKind::kDump) leaving_ns = now();
  return !appender.hasFailed();
}

// What is encoded counts as written, and here goes nowhere.
void discardJournals() {
  OwnMemory memory;
  OwnRun run;
  const Encoding<OwnMemory, MappedPages> to = {memory,   *process,    load(process->modules),
                                               run.wire, run.takings, run.piece};
  encodeJournals(to, now(), [&] { return run.wire.shortenTo(0), true; });
}

}  // namespace

bool writeRun(Ending ending) {
  bool written = false;
  if (!isOwnProcess()) return false;
  onOwnStack([&] {
    const WritersTurn turn;
    written = writeWhatIsNew(ending, Piece());
  });
  return written;
}

bool writePiece(const Piece& piece) {
  constexpr uint64_t kTimeToLeaveNs = 1000000000;
  if (exchange(WritersTurn::taken, true)) return false;
  // A run that followed the last would be torn, or would hide how the process ended.
  const bool is_leaving = leaving_ns != 0 && now() - leaving_ns < kTimeToLeaveNs;
  const bool written = !is_leaving && writeWhatIsNew({EndingKind::kDump, 0}, piece);
  store(WritersTurn::taken, false);
  return written;
}

bool writeLastRun(Ending ending) {
  const bool written = writeRun(ending);
  // Only now is it known that no library will bring a match.
  if (!exchange(has_ended, true) && process->generation == 1) complainOfGlobs();
  return written;
}

void discardRun() {
  const WritersTurn turn;
  settleThreads();
  // A program that dumps and then resets meant to keep those counts.
  if (is_behind) report(kWriteLost);
  discardFigures(*process, now());
  if (wantsJournals()) onOwnStack([] { discardJournals(); });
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
    long file = createFile(path, O_WRONLY | O_APPEND);
    if (file < 0) return;
    // Landmarks must be read. But a writer that reads its own pipe would never see it break.
    const long both = sys(SYS_lseek, file, 0, SEEK_CUR) >= 0 ? reopenForReadingToo(path) : -1;
    if (both >= 0) sys(SYS_close, exchange(file, both));
    held.hold(file);
    if (first_root == 0) first_root = identifyRoot();
  });
}

long heldProfile() { return held.descriptor(); }

void reopenHeldProfile() {
  if (held.descriptor() < 0) return;
  held.release();
  holdProfileOpen();
}

void suspendWriting(bool suspended) { store(is_suspended, suspended); }

void forgetParentsOutput() {
  WritersTurn::taken = is_behind = has_ended = false;
  leaving_ns = continuations = 0;
  forgetParentsLoss();
}

}  // namespace pathprof::rt
