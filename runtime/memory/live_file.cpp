#include "runtime/memory/live_file.h"

#include <errno.h>
#include <sys/file.h>
#include <sys/resource.h>

#include "runtime/base/lock_free.h"
#include "runtime/memory/this_process.h"
#include "runtime/system/files.h"
#include "runtime/system/held_file.h"
#include "runtime/system/message.h"
#include "runtime/system/settings.h"
#include "runtime/system/system.h"

namespace pathprof::rt {
namespace {

Path* path;
HeldFile held;
bool open_now;
bool was_opened;  // So chunks may be pages of a file.
bool is_paused;
uint64_t file_size;

struct Copy {
  char* data;
  size_t size;
  Chunk* chunks;
};
thread_local Copy copy;

// The reader passes over chunks without the magic, and so over a file that could not be deleted.
void markChunks(uint64_t magic) {
  for (Chunk* chunk = load(process->chunks); chunk != nullptr; chunk = chunk->next) {
    store(chunk->magic, magic);
  }
}

void giveUp(long error) {
  if (load(open_now)) say("cannot keep live counts in ", path->string(), ": ", errorText(error));
  removeLiveFile();
}

// Space is claimed at once: a page that the disk had no room for would raise SIGBUS when touched.
long moveInto(long file, Chunk& chunk, size_t filled) {
  const size_t size = chunk.size;
  const uint64_t offset = fetchAdd(file_size, size);
  rlimit limit = {};
  if (sys(SYS_prlimit64, 0, RLIMIT_FSIZE, 0, &limit) == 0 && offset + size > limit.rlim_cur) {
    return -EFBIG;
  }
  const long claimed = sys(SYS_fallocate, file, 0, offset, size);
  if (claimed == -EOPNOTSUPP) {
    filled = size;
  } else if (claimed < 0) {
    return claimed;
  }
  const long written = sys(SYS_pwrite64, file, &chunk, filled, offset);
  if (written != static_cast<long>(filled)) return written < 0 ? written : -ENOSPC;
  const long mapped =
      sys(SYS_mmap, &chunk, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file, offset);
  if (load(program_locks_memory)) sys(SYS_munlock, &chunk, size);
  return mapped;
}

size_t filledPart(const Chunk& chunk) {
  const size_t used = load(chunk.used);
  return used < chunk.size ? used : chunk.size;
}

}  // namespace

void openLiveFile() {
  if (!settings.live) return;
  if (path == nullptr) path = reinterpret_cast<Path*>(mapMemory(sizeof(Path)));
  if (path == nullptr) return report(kOutOfMemory);
  const SignalsBlocked blocked;
  timelessProfilePath(process->pid, *path);
  ((*path << ".live.").number(process->pid) << '-').number(process->id, 16);
  file_size = 0;
  store(open_now, true);

  const long file = createFile(*path, O_RDWR | O_EXCL);
  if (file < 0) return giveUp(file);
  was_opened = true;
  sys(SYS_flock, file, LOCK_EX);
  for (Chunk* chunk = process->chunks; chunk != nullptr; chunk = chunk->next) {
    if (const long result = moveInto(file, *chunk, filledPart(*chunk)); result < 0) giveUp(result);
  }
  // Only now: the chunks may have been in an earlier file, which must stay unread.
  if (load(open_now)) markChunks(kChunkMagic);
  sys(SYS_close, file);
}

bool hasLiveFile() { return load(open_now); }

void addToLiveFile(Chunk& chunk, size_t filled) {
  if (!load(open_now)) return;
  const long kept = held.descriptor();
  const long file = kept >= 0 ? kept : openFile(path->string(), O_RDWR | O_NOFOLLOW);
  if (file < 0) return giveUp(file);
  if (const long result = moveInto(file, chunk, filled); result < 0) giveUp(result);
  if (kept < 0) sys(SYS_close, file);
}

void holdLiveFileOpen() {
  if (!load(open_now) || held.descriptor() >= 0) return;
  if (const long file = openFile(path->string(), O_RDWR | O_NOFOLLOW); file >= 0) held.hold(file);
}

void removeLiveFile() {
  if (!exchange(open_now, false)) return;
  if (sys(SYS_unlinkat, AT_FDCWD, path->string(), 0) != 0) markChunks(0);
}

// Moving the chunks into a new file would lose what other threads count meanwhile, and needs the
// right to make one.
void pauseLiveFile(bool is_only_thread) {
  if (!load(open_now)) return;
  store(is_paused, true);
  if (is_only_thread && held.descriptor() < 0) return removeLiveFile();
  markChunks(0);
}

void resumeLiveFile() {
  if (exchange(is_paused, false)) load(open_now) ? markChunks(kChunkMagic) : openLiveFile();
}

void copyChunksForChild() {
  if (!settings.live) return;
  Chunk* const chunks = copy.chunks = load(process->chunks);
  copy.size = 0;
  for (Chunk* chunk = chunks; chunk != nullptr; chunk = chunk->next) copy.size += chunk->size;
  const bool can_move = isPermitted(systemCall(SYS_mremap, 0, 0, 0, MREMAP_MAYMOVE | MREMAP_FIXED));
  copy.data = can_move ? mapMemory(copy.size) : nullptr;
  if (copy.data == nullptr) return;
  // The list ends with the chunk that holds the Process. Copying from there, whatever a copied
  // pointer leads to was complete before it is copied in turn.
  char* to = copy.data;
  for (Chunk* done = nullptr; done != chunks;) {
    Chunk* chunk = chunks;
    while (chunk->next != done) chunk = chunk->next;
    copyBytes(to, chunk, filledPart(*chunk));
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    to += chunk->size;
    done = chunk;
  }
}

void dropCopyInParent() {
  if (copy.data != nullptr) unmapMemory(exchange(copy.data, nullptr), copy.size);
}

bool adoptCopyInChild() {
  const bool is_private = copy.data != nullptr || !was_opened;
  open_now = is_paused = false;
  held.release();
  char* const data = exchange(copy.data, nullptr);
  for (size_t at = 0; data != nullptr && at < copy.size;) {
    const Chunk head = *reinterpret_cast<Chunk*>(data + at);
    sys(SYS_mremap, data + at, head.size, head.size, MREMAP_MAYMOVE | MREMAP_FIXED, head.address);
    at += head.size;
  }
  if (data != nullptr) process->chunks = copy.chunks;
  was_opened = !is_private;
  return is_private;
}

}  // namespace pathprof::rt
