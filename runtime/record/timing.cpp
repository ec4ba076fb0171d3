#include "runtime/record/timing.h"

#include "runtime/base/lock_free.h"
#include "runtime/memory/arena.h"
#include "runtime/memory/this_process.h"
#include "runtime/record/this_thread.h"
#include "runtime/record/tree.h"
#include "runtime/system/clock.h"
#include "runtime/system/dynamic_symbols.h"
#include "runtime/system/settings.h"
#include "runtime/system/system.h"

namespace pathprof::rt {
namespace {

using abi::Record;
using abi::Slot;

// A frame stops reading the clock once a trial shows that to be a large part of its cost.
constexpr uint32_t kTrialCalls = 64;
constexpr uint64_t kShortCallNs = 4000;
constexpr uint32_t kEarlyTrialCalls = 8;
constexpr uint64_t kTinyCallNs = 500;

// The CPU clock is a system call, so it is read only after this long in one frame.
constexpr uint64_t kLongLibraryStretchNs = 20000;
constexpr uint64_t kLongStretchNs = 200000;

bool isLibrary(const Record& frame) { return frame.slot->shape.kind == abi::SlotKind::kExternal; }

Record* nearestClocked(Record* frame) {
  while (frame->clocked == 0) frame = frame->parent;
  return frame;
}

// Lets the frame take the fast path until the next tick, unless it is clocked.
void stamp(const Thread& thread, Record& frame) {
  const uint64_t value = frame.clocked != 0 ? kNoStamp : thread.tick;
  frame.slot->stamp = value;
  if (frame.slot->index == 0) nodeOf(*frame.slot).key = frame.id + value;
}

// Time off the CPU belongs to the stretch that just ended, as far as that can hold it. The rest was
// spent in waits too short to be noticed, most likely in the latest library call.
void chargeOffCpu(Thread& thread, Record* frame, uint64_t stretch, uint64_t now_ns) {
  const uint64_t cpu = advance(thread.cpu_ns, cpuTime(thread.tid));
  const uint64_t wall = advance(thread.cpu_read_ns, now_ns);
  fetchAdd(thread.profile->cpu_ns, cpu);
  if (frame == nullptr || wall <= cpu) return;
  const uint64_t off = wall - cpu;
  const uint64_t here = off < stretch ? off : stretch;
  Record* library = thread.last_library;
  fetchAdd(frame->figures[kOffCpuNs], here);
  fetchAdd((library != nullptr ? library : frame)->figures[kOffCpuNs], off - here);
}

// A frame that has made few calls since its last sample is no longer short.
void clockAgainIfLong(Thread& thread, Record* frame, const Record* owner, bool stalled) {
  for (; frame != owner; frame = frame->parent) {
    const uint64_t calls = frame->slot->calls - frame->calls_at_sample;
    frame->calls_at_sample = frame->slot->calls;
    if (!stalled && calls * kShortCallNs * 4 > process->tick_ns) continue;
    frame->clocked = 1;
    frame->entered_ns = 0;
    stamp(thread, *frame);
  }
}

// Every event checks the tick, so all ticks since the last one fell in `frame`. Returns how much of
// `stretch` is thereby known to be the frame's, and not its clocked ancestor's.
uint64_t takeSample(Thread& thread, Record& frame, Record& owner, uint64_t stretch) {
  const Tick tick = readTick();
  const uint64_t period = process->tick_ns;
  thread.tick = tick.word;
  const uint64_t ticks = (advance(thread.coarse_ns, tick.coarse_ns) + period / 2) / period;
  if (ticks == 0) return 0;
  if (settings.live) readName(thread);
  if (&frame == &owner) return fetchAdd(frame.figures[kOwnTicks], ticks), 0;

  const uint64_t stall = (ticks - 1) * period < stretch ? (ticks - 1) * period : stretch;
  fetchAdd(frame.figures[kTicks], 1);
  fetchAdd(frame.figures[kStalledNs], stall);
  fetchAdd(owner.figures[kLentTicks], 1);
  advance(frame.longest_ns, stall);
  clockAgainIfLong(thread, &frame, &owner, stall != 0);
  return stall;
}

bool hasTicked(const Thread& thread) { return load(*tick_word) != thread.tick; }

// Hands out the time until now, at the end of which the thread was in `frame`. Returns the time.
uint64_t charge(Thread& thread, Record& frame) {
  const bool ticked = hasTicked(thread);
  const uint64_t now_ns = now();
  const uint64_t stretch = advance(thread.settled_ns, now_ns);
  Record& owner = *nearestClocked(&frame);
  const uint64_t stall = ticked ? takeSample(thread, frame, owner, stretch) : 0;
  fetchAdd(owner.figures[kClockedNs], stretch - stall);

  const bool library = isLibrary(frame);
  if (library && frame.parent != nullptr) thread.last_library = &frame;
  if (ticked || stretch >= (library ? kLongLibraryStretchNs : kLongStretchNs)) {
    chargeOffCpu(thread, stall != 0 ? &frame : &owner, stretch, now_ns);
  }
  return now_ns;
}

bool provedShort(Record& frame) {
  const uint64_t calls = frame.trial_calls;
  const bool within_short = frame.parent != nullptr && frame.parent->clocked == 0;
  if (calls == 0 || (calls % kEarlyTrialCalls != 0 && !within_short)) return false;
  const bool is_short =
      frame.trial_ns < calls * (calls >= kTrialCalls ? kShortCallNs : kTinyCallNs);
  if (is_short || calls >= kTrialCalls) frame.trial_calls = 0, frame.trial_ns = 0;
  // Without ticks nothing would notice a library call that blocks.
  return is_short && (process->tick_ns != 0 || !isLibrary(frame));
}

void unclockIfShort(Record& frame) {
  if (!provedShort(frame)) return;
  frame.clocked = 0;
  frame.calls_at_sample = frame.slot->calls;
}

void beginCall(Thread& thread, Record& caller, Record& frame) {
  if (frame.clocked != 0 || hasTicked(thread)) {
    const uint64_t now_ns = charge(thread, caller);
    if (frame.clocked != 0) unclockIfShort(frame);
    if (frame.clocked != 0) {
      frame.trial_calls++;
      frame.entered_ns = now_ns;
      fetchAdd(frame.figures[kClockedCalls], 1);
    }
    thread.position = &frame;
  }
  stamp(thread, frame);
}

void noteDuration(Record& frame, uint64_t now_ns) {
  const uint64_t entered = frame.entered_ns;
  if (frame.clocked == 0 || entered == 0 || entered > now_ns) return;
  frame.trial_ns += now_ns - entered;
  advance(frame.longest_ns, now_ns - entered);
}

// A target is named once it has proved not to be instrumented, and before it can be unloaded.
void nameTarget(Record& frame) {
  if (frame.kind != RecordKind::kLibraryTarget || frame.address == 0) return;
  const uintptr_t address = exchange(frame.address, 0);
  keepingVectorRegisters([&] {
    Text<128> place;
    const char* name = nameAddress(address, place);
    frame.target = keep(name, length(name));
  });
}

void endCall(Thread& thread, Record& frame) {
  if (frame.clocked != 0 || hasTicked(thread)) {
    noteDuration(frame, charge(thread, frame));
    // Optimisation can leave a frame that is left more often than it is entered.
    if (frame.clocked != 0 && frame.entered_ns == 0) frame.trial_calls++;
    if (frame.clocked != 0) unclockIfShort(frame);
    frame.entered_ns = 0;
    thread.position = frame.parent;
    nameTarget(frame);
  }
  stamp(thread, frame);
}

// After a tick, each short frame needs a new stamp and nothing else. This gives it one without
// touching its record, which is unlikely to be in the cache.
bool restamp(Slot& frame) {
  const Thread* thread = this_thread.thread;
  abi::Node& node = nodeOf(frame);
  const uint64_t old = frame.stamp;
  if (thread == nullptr || old == kNoStamp || node.thread != thread->head) return false;
  const uint64_t tick = thread->tick;
  if (load(*tick_word) != tick) return false;
  frame.stamp = tick;
  if (frame.index == 0) node.key += tick - old;
  return true;
}

// The frame of a slot in this thread's tree, or null: spare nodes have none, and a fiber that has
// moved still holds the nodes of the thread that it left.
Record* ownFrame(Slot& slot) {
  const Thread* thread = this_thread.thread;
  Record* frame = frameOf(slot);
  if (frame == nullptr) return nullptr;
  if (thread != nullptr && frame->profile == thread->profile) return frame;
  return report(kFiberMoved), nullptr;
}

// A fiber that moved can leave a cursor in the tree of a thread that had this memory before.
Slot* siteOfCall(Thread& thread) {
  Slot* site = thread.head->cursor;
  if (site == no_head.cursor) return rootOf(thread);
  const Record* frame = frameOf(*site);
  return frame != nullptr && frame->profile == thread.profile ? site : rootOf(thread);
}

}  // namespace

void startTiming(Thread& thread) {
  const Tick tick = readTick();
  thread.tick = tick.word;
  thread.coarse_ns = tick.coarse_ns;
  thread.cpu_ns = cpuTime(thread.tid);
  thread.cpu_read_ns = thread.settled_ns = now();
  if (thread.position != nullptr && thread.position->profile != thread.profile)
    thread.position = nullptr;
  thread.last_library = nullptr;
}

void settle(Thread& thread) {
  const uint64_t now_ns = now();
  Record* frame = load(thread.position);
  const uint64_t stretch = advance(thread.settled_ns, now_ns);
  if (frame == nullptr) return chargeOffCpu(thread, nullptr, stretch, now_ns);

  // A library call that is not clocked leaves no trace but the cursor. If ticks have passed with no
  // event, and the thread is mostly idle, that call is where it waits.
  Slot* site = load(thread.head->cursor);
  Record* called = site != no_head.cursor ? load(site->record) : nullptr;
  const uint64_t busy = cpuTime(thread.tid) - load(thread.cpu_ns);
  const bool waiting = called != nullptr && called->clocked == 0 && isLibrary(*called) &&
                       stretch > 2 * process->tick_ns && busy < stretch / 2;
  frame = waiting ? called : nearestClocked(frame);
  fetchAdd(frame->figures[waiting ? kStalledNs : kClockedNs], stretch);
  const uint64_t ticked_ns = advance(thread.coarse_ns, readTick().coarse_ns);
  if (!waiting && process->tick_ns != 0) {
    fetchAdd(frame->figures[kOwnTicks], ticked_ns / process->tick_ns);
  }
  chargeOffCpu(thread, frame, stretch, now_ns);
  for (; frame != nullptr; frame = frame->parent) {
    if (frame->clocked != 0 && frame->entered_ns != 0 && frame->entered_ns < now_ns) {
      advance(frame->longest_ns, now_ns - frame->entered_ns);
    }
    nameTarget(*frame);
  }
}

abi::Entered enter(Thread* thread, abi::Unit* unit, const abi::Body* body, uintptr_t self) {
  Slot* site = thread->head->cursor;
  abi::Node* node = site->callee;
  if (node->key - node->slots()[0].stamp == body->id && restamp(node->slots()[0])) {
    return {node, site};
  }
  site = siteOfCall(*thread);
  if (site == nullptr) return {};
  node = calleeOf(*site, *unit, *body, self);
  if (node == nullptr) return {};
  if (thread->head->cursor != site) thread->head->cursor = site;
  beginCall(*thread, *site->record, *node->slots()[0].record);
  return {node, site};
}

void enterFrame(Slot* frame) {
  if (restamp(*frame)) return;
  if (Record* record = ownFrame(*frame)) beginCall(*this_thread.thread, *record->parent, *record);
}

void leaveFrame(Slot* frame) {
  if (restamp(*frame)) return;
  if (Record* record = ownFrame(*frame)) endCall(*this_thread.thread, *record);
}

abi::Node* enterTarget(Slot* site, uintptr_t target, uint32_t table) {
  abi::Node* node = targetOf(*site, target, table);
  if (node != nullptr) enterFrame(node->slots());
  return node;
}

void land(Slot* frame) {
  Record* record = ownFrame(*frame);
  if (record == nullptr) return;
  Thread& thread = *this_thread.thread;
  Slot* site = siteOfCall(thread);
  Record* from = site != nullptr ? site->record : record;
  thread.head->cursor = frame;
  const bool returned = from->parent == record && from->clocked == 0;
  if ((returned || nearestClocked(from) == nearestClocked(record)) && !hasTicked(thread)) return;
  const uint64_t now_ns = charge(thread, *from);
  for (; from != nullptr && from != record; from = from->parent) {
    noteDuration(*from, now_ns);
    nameTarget(*from);
  }
  thread.position = record;
}

}  // namespace pathprof::rt
