#include "runtime/record/locks.h"

#include "runtime/arch/machine.h"
#include "runtime/record/journal.h"
#include "runtime/record/nodes.h"
#include "runtime/record/records.h"
#include "runtime/system/clock.h"
#include "runtime/system/dynamic_symbols.h"
#include "runtime/system/libc.h"
#include "runtime/system/own_stack.h"
#include "runtime/system/settings.h"
#include "runtime/system/variable_names.h"

namespace pathprof::rt {
namespace {

using abi::Record;

constexpr uint64_t kShortestLockWaitNs = 20000;
constexpr uint64_t kLongTurnNs = 8000;
constexpr uint64_t kMostSumsByLock = 4096;  // For one thread.
constexpr unsigned kBoardBits = 9;
constexpr unsigned kTurnsOnBoard = 9;

// The time for which one thread had a lock that another wanted.
struct Turn {
  uintptr_t lock;
  Record* releaser;
  uint64_t start_ns, end_ns;
  uint32_t tid;
};

// A turn is written with its lock held. Only readers, and locks that share a board, can mix two.
struct Board {
  uint32_t waiters;

  // The latest, and then the latest of each length from kLongTurnNs up, in steps of 4 times. So no
  // number of short turns can displace a long one.
  Turn turns[kTurnsOnBoard];
};

Board* boards[1 << kBoardBits];

Board*& boardOf(uintptr_t lock) { return boards[lock * abi::kKeySpread >> (64 - kBoardBits)]; }

void post(Turn& place, const Turn& turn) {
  store(place.lock, 0);
  store(place.releaser, turn.releaser);
  store(place.start_ns, turn.start_ns);
  store(place.end_ns, turn.end_ns);
  store(place.tid, turn.tid);
  store(place.lock, turn.lock);
}

Turn longestTurn(const Board& board, const OpenWait& wait) {
  Turn longest = {};
  for (const Turn& turn : board.turns) {
    Turn seen = {load(turn.lock), load(turn.releaser), load(turn.start_ns), load(turn.end_ns),
                 load(turn.tid)};
    if (seen.start_ns < wait.start_ns) seen.start_ns = wait.start_ns;
    if (seen.lock != wait.address || load(turn.lock) != seen.lock || seen.end_ns < seen.start_ns)
      continue;
    if (seen.end_ns - seen.start_ns >= longest.end_ns - longest.start_ns) longest = seen;
  }
  return longest;
}

// A lock whose file has been unloaded stays without a name.
void name(Lock& lock) {
  const uint64_t file = exchange(lock.file, 0);
  if (file == 0 || file != identifyFileAt(lock.key)) return;
  VariableName found;
  lock.offset = nameVariable(lock.key, found);
  lock.symbol = keep(found.string(), found.size());
}

// A process with a live file may never get to write, so it names a lock at once.
Lock* lockAt(uintptr_t address) {
  Lock* made = nullptr;
  Lock* lock = findOrAdd(process->locks_by_address, address,
                         [&] { return made = allocate<Lock>(process->arena); });
  if (lock == nullptr || lock != made) return lock;
  keepingVectorRegisters([&] {
    lock->file = identifyFileAt(address);
    if (settings.live && lock->file != 0) onOwnStack([&] { name(*lock); });
  });
  if (lock->file != 0) push(process->locks, lock);
  return lock;
}

}  // namespace

// A mutex has 0 while it is free: in glibc's first word, and in musl's second. The first word of
// glibc's read-write lock has a bit for its phase, then one for a writer, and its readers further
// up. musl's counts its readers, and has all those bits set for a writer.
bool isTaken(const void* lock, abi::LockUse use) {
  if (lock == nullptr) return false;
  constexpr uint32_t kMuslWriter = 0x7fffffff;
  const bool is_musl = libc.kind == LibcKind::kMusl;
  const auto* words = static_cast<const uint32_t*>(lock);
  if (use == abi::LockUse::kRead) {
    return is_musl ? (load(words[0]) & kMuslWriter) == kMuslWriter : (load(words[0]) & 2) != 0;
  }
  if (use == abi::LockUse::kWrite) return load(words[0]) >> (is_musl ? 0 : 1) != 0;
  return load(words[is_musl ? 1 : 0]) != 0;
}

void beginLockWait(Thread& thread, Record& frame, const void* lock, abi::LockUse use) {
  const auto address = reinterpret_cast<uintptr_t>(lock);
  Board*& board = boardOf(address);
  if (load(board) == nullptr) replace(board, nullptr, allocate<Board>(process->arena));
  if (load(board) == nullptr) return;
  OpenWait& wait = thread.journal->wait;
  if (exchange(wait.frame, nullptr) != nullptr) fetchAdd(boardOf(wait.address)->waiters, -1);
  wait.address = address;
  wait.start_ns = thread.journal->noted_ns;
  wait.use = use;
  store(wait.frame, &frame);
  fetchAdd(board->waiters, 1);
}

void noteRelease(const Thread& thread, Record& frame, const void* lock) {
  const auto address = reinterpret_cast<uintptr_t>(lock);
  Board* board = load(boardOf(address));
  if (board == nullptr || load(board->waiters) == 0) return;
  const Turn& latest = board->turns[0];
  const Turn turn = {address, &frame, load(latest.lock) == address ? load(latest.end_ns) : 0, now(),
                     thread.tid};
  post(board->turns[0], turn);
  unsigned place = 0;
  for (uint64_t least = kLongTurnNs;
       turn.end_ns - turn.start_ns >= least && place + 1 < kTurnsOnBoard; least *= 4) {
    place++;
  }
  if (place != 0) post(board->turns[place], turn);
}

LockWaits* endLockWait(Thread& thread) {
  Journal& journal = *thread.journal;
  OpenWait& wait = journal.wait;
  Record* const frame = exchange(wait.frame, nullptr);
  Board& board = *boardOf(wait.address);
  fetchAdd(board.waiters, -1);
  const uint64_t ns = journal.noted_ns - wait.start_ns;
  if (ns < kShortestLockWaitNs) return nullptr;

  const Turn turn = longestTurn(board, wait);
  const uint64_t stacks =
      mix(mix(reinterpret_cast<uintptr_t>(frame), 0), reinterpret_cast<uintptr_t>(turn.releaser));
  const uint64_t key = mix(mix(stacks, wait.address), turn.tid);
  const bool is_apart =
      journal.lock_wait_count < kMostSumsByLock || find(journal.lock_waits_by_key, key) != nullptr;
  LockWaits* sum = findOrList(thread, journal.lock_waits_by_key, journal.lock_waits,
                              is_apart ? key : stacks, [&](LockWaits& made) {
                                journal.lock_wait_count++;
                                made.lock = is_apart ? lockAt(wait.address) : nullptr;
                                made.use = wait.use;
                                made.frame = frame;
                                made.releaser = turn.releaser;
                                made.releaser_tid = is_apart ? turn.tid : 0;
                              });
  if (sum == nullptr) return nullptr;
  add(sum->ns, ns);
  raise(sum->longest_ns, ns);
  add(sum->waits, 1);
  return sum;
}

void nameLocks() {
  for (const Thread* thread = load(process->threads); thread != nullptr; thread = thread->next) {
    OpenWait* wait = thread->journal != nullptr ? &thread->journal->wait : nullptr;
    if (wait != nullptr && load(wait->frame) != nullptr) store(wait->lock, lockAt(wait->address));
  }
  for (Lock* lock = load(process->locks); lock != nullptr; lock = lock->next) name(*lock);
}

void forgetParentsWaiters() {
  if (!wantsJournals()) return;
  for (Board*& board : boards) board = nullptr;
}

}  // namespace pathprof::rt
