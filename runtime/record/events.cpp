#include "runtime/record/events.h"

#include "runtime/record/busy_frame.h"
#include "runtime/record/callees.h"
#include "runtime/record/charging.h"
#include "runtime/record/clocking.h"
#include "runtime/record/counters.h"
#include "runtime/record/journal.h"
#include "runtime/record/locks.h"
#include "runtime/record/this_thread.h"
#include "runtime/record/tree.h"

namespace pathprof::rt {
namespace {

using abi::Frame;
using abi::LibraryFrame;
using abi::Node;
using abi::Record;
using abi::Site;

// Lets the frame take the fast path until the next tick, unless it is clocked.
void stamp(const Thread& thread, Record& frame) {
  const bool is_fast = frame.clocked == 0;
  frame.frame->stamp = is_fast ? thread.tick : kNoStamp;
  if (frame.kind != RecordKind::kFunction) return;
  nodeOf(*frame.frame).key = frame.code->key + (is_fast ? thread.tick : kNoStamp);
}

// After a tick, each short frame needs a new stamp and nothing else. This gives it one without
// touching its record, which is unlikely to be in the cache. `head` is that of the frame's thread.
bool restamp(Frame& frame, const abi::ThreadHead* head) {
  const Thread* thread = this_thread.thread;
  if (thread == nullptr || frame.stamp == kNoStamp || head != thread->head) return false;
  if (hasTicked(*thread)) return false;
  if (process->generation > 1) ensureListed(*frame.record);
  frame.stamp = thread->tick;
  return true;
}

bool restampInNode(Frame& frame) {
  Node& node = nodeOf(frame);
  const uint32_t old = frame.stamp;
  if (frame.record == nullptr || !restamp(frame, node.thread)) return false;
  if (frame.index == 0) node.key += uint64_t{frame.stamp} - old;
  return true;
}

// The thread whose tree holds `frame`, if that is the calling one. A fiber that has moved still
// holds the nodes of the thread that it left.
Thread* threadOf(Record* frame) {
  if (frame == nullptr) return nullptr;
  Thread* thread = this_thread.thread;
  if (thread == nullptr || frame->profile != thread->profile) return report(kFiberMoved), nullptr;
  ensureListed(*frame);
  return thread;
}

// `early` is a reading from before the frame was looked for, if it may have had to be made. A
// library call has no `stack`.
void beginCall(Thread& thread, Record& caller, Record& frame, const Reading* early,
               uintptr_t stack = 0) {
  const bool is_new = frame.frame->calls == 0 && frame.entered_ns == 0;
  if (is_new) skipTrialIfDear(thread, frame);
  if (frame.clocked != 0 || hasTicked(thread)) {
    const Reading reading = early != nullptr && frame.clocked != 0 ? *early : readClock(thread);
    charge(thread, caller, reading, frame.clocked == kChosen);
    if (frame.clocked != 0) beginClockedCall(frame, reading.ns);
    if (is_new && early != nullptr && frame.clocked != 0) {
      const uint64_t setup_ns = now() - reading.ns;
      addFigure(frame, kSetupNs, setup_ns);
      frame.trial_ns -= setup_ns;
    }
    thread.position = &frame;
    if (thread.journal != nullptr && frame.clocked != 0) noteEntry(thread, frame, stack);
  }
  stamp(thread, frame);
}

void endCall(Thread& thread, Record& frame, uintptr_t stack = 0) {
  if (frame.clocked != 0 || hasTicked(thread)) {
    const Reading reading = readClock(thread);
    charge(thread, frame, reading);
    if (thread.journal != nullptr && frame.clocked != 0) noteExit(thread, frame, stack);
    if (frame.clocked != 0) endClockedCall(frame, reading.ns);
    thread.position = frame.parent;
  }
  stamp(thread, frame);
}

// Making a frame can take microseconds. To tell that from the program's own time, the clock is read
// before it too, where a reading is cheap.
class EarlyReading {
 public:
  explicit EarlyReading(bool is_wanted)
      : is_taken_(is_wanted && this_thread.thread != nullptr && !isClockDear()) {
    if (is_taken_) reading_ = readClock(*this_thread.thread);
  }

  const Reading* get() const { return is_taken_ ? &reading_ : nullptr; }

 private:
  bool is_taken_;
  Reading reading_ = {};
};

// A fiber that moved can leave a cursor in the tree of a thread that had this memory before.
Call callAtCursor(Thread& thread) {
  Site* site = thread.head->cursor;
  if (!isPlaceholder(site)) {
    const Call call = callAt(site);
    if (call.own->profile == thread.profile) return call;
  }
  site = rootOf(thread);
  return site != nullptr ? callAt(site) : Call{};
}

// A signal handler is entered from the site of the latest call, wherever the thread really is. It
// gives itself away by not being what that site calls, or by coming from a library call that is
// over.
Record& frameBeforeEntry(const Call& call, Record& caller, bool displaces_callee) {
  const bool may_be_handler = displaces_callee || (isLibrary(caller) && caller.frame->busy == 0);
  if (Record* busy = may_be_handler ? findBusyFrame(call.site) : nullptr) return *busy;
  return caller.kind == RecordKind::kOverflow && call.target != nullptr ? *call.target->caller
                                                                        : caller;
}

// Another thread may count in the same frame, if a fiber has moved. `caller` is null if it is the
// frame's parent.
void beginLibraryCall(LibraryFrame& library, Record* caller, const Reading* early) {
  if (!restamp(library.frame, library.thread)) {
    Record* record = library.frame.record;
    if (Thread* thread = threadOf(record)) {
      beginCall(*thread, caller != nullptr ? *caller : *record->parent, *record, early);
    }
  }
  fetchAdd(library.frame.calls, 1);
  library.frame.busy = 1;
}

}  // namespace

Node* enter(Thread& thread, const abi::Unit& unit, const abi::Body& body, uintptr_t self,
            uintptr_t stack) {
  Node* node = thread.head->cursor->callee;
  const uint64_t upper_half = thread.tick >> 32 << 32;
  if (node->key - node->frame(0).stamp - upper_half == body.id && restampInNode(node->frame(0))) {
    return node;
  }

  const Record* latest = node->frame(0).record;
  const bool is_another = latest == nullptr || latest->code->key != body.id;
  const EarlyReading early(latest == nullptr);
  const Call call = callAtCursor(thread);
  if (call.frame == nullptr) return nullptr;
  if (is_another) learnAddress(self, body.name_hash, /*has_timers=*/true);
  Record& caller = callerOf(call, body, self);
  const bool displaces_callee = is_another && latest != nullptr;
  Record& before = frameBeforeEntry(call, caller, displaces_callee);
  node = calleeOf(call, caller, unit, body);
  if (node == nullptr) return nullptr;
  // The site is the only way to a loop that a handler has interrupted.
  if (displaces_callee && latest->frame->busy != 0) setLatestCallee(call, &nodeOf(*latest->frame));
  Record& frame = *node->frame(0).record;
  ensureListed(frame);
  beginCall(thread, before, frame, early.get(), stack);
  return node;
}

void enterFrame(Frame* frame, uintptr_t stack) {
  if (restampInNode(*frame)) return;
  const EarlyReading early(frame->record == nullptr);
  Record* record = recordOf(*frame);
  if (Thread* thread = threadOf(record))
    beginCall(*thread, *record->parent, *record, early.get(), stack);
}

void leaveFrame(Frame* frame, uintptr_t stack) {
  if (restampInNode(*frame)) return;
  Record* record = recordOf(*frame);
  if (Thread* thread = threadOf(record)) endCall(*thread, *record, stack);
}

void enterLibrary(Site* site) {
  const EarlyReading early(site->library == &placeholders.library);
  if (LibraryFrame* library = libraryFrameAt(*site)) {
    beginLibraryCall(*library, nullptr, early.get());
  }
}

void enterLock(abi::LockSite* site, const void* lock, abi::LockUse use) {
  Thread* thread = this_thread.thread;
  const abi::Frame& frame = site->library.frame;
  if (thread == nullptr || thread->journal == nullptr) {
    enterLibrary(&site->site);
    if (thread != nullptr) site->gate = frame.stamp;
    return;
  }
  const auto own_record = [&] {
    return site->library.thread == thread->head && site->site.library != nullptr ? frame.record
                                                                                 : nullptr;
  };
  const bool takes = use != abi::LockUse::kRelease;
  if (Record* record = own_record();
      record != nullptr && takes && isTaken(lock, use) && record->clocked == 0) {
    startClocking(*record, kOnTrial);
  }
  enterLibrary(&site->site);
  Record* record = own_record();
  if (record == nullptr) return;
  if (!takes) return noteRelease(*thread, *record, lock);
  if (frame.stamp == kNoStamp && isTaken(lock, use)) beginLockWait(*thread, *record, lock, use);
}

void leaveLibrary(Site* site) {
  LibraryFrame* library = load(site->library);
  if (library == nullptr) return;  // A signal handler has changed it since the stub looked.
  Record* record = library->frame.record;
  library->frame.busy = 0;
  if (restamp(library->frame, library->thread)) return;
  if (record == nullptr || record->kind == RecordKind::kDissolved) return;
  if (Thread* thread = threadOf(record)) endCall(*thread, *record);
}

Site* enterTarget(Site* site, uintptr_t address) {
  abi::Target* target = targetAt(*site, address);
  if (target == nullptr) target = &placeholders.target.target;
  LibraryFrame* library = load(target->site.library);
  if (library != nullptr) {
    const EarlyReading early(library->frame.calls == 0);
    library = &nameLibraryFrame(*target, *library);
    beginLibraryCall(*library, stateOf(*target).caller, early.get());
  }
  reinterpret_cast<abi::IndirectSite*>(site)->latest = nullptr;
  site->library = library;
  fetchAdd(*target->count, 1);
  return target != &placeholders.target.target ? &target->site : &placeholders.site;
}

void land(Frame* frame, uintptr_t stack) {
  Record* record = recordOf(*frame);
  Thread* thread = threadOf(record);
  if (thread == nullptr) return;
  Journal* const journal = thread->journal;
  if (journal != nullptr) abandonVisitBeneath(*journal, stack);
  const Call call = callAtCursor(*thread);
  Record* from = call.frame != nullptr ? call.frame : record;
  if (const LibraryFrame* library = call.frame != nullptr ? call.library() : nullptr) {
    if (library->frame.busy != 0) from = library->frame.record;
  }
  const bool reads = nearestClocked(from) != nearestClocked(record) || hasTicked(*thread) ||
                     (journal != nullptr && hidesUnwinding(*journal, *from));
  const Reading reading = reads ? readClock(*thread) : Reading{};
  if (reads) charge(*thread, *from, reading), thread->position = record;
  if (reads && journal != nullptr) noteLanding(*thread, *from, *record, stack);
  for (; from->depth > record->depth; from = from->parent) {
    from->frame->busy = 0;
    if (!reads || from->clocked == 0 || from->entered_ns == 0) continue;
    endClockedCall(*from, reading.ns);
    stamp(*thread, *from);
  }
}

}  // namespace pathprof::rt
