#include "runtime/record/stack_samples.h"

#include "runtime/record/callees.h"
#include "runtime/record/counters.h"
#include "runtime/record/this_thread.h"
#include "runtime/record/tree.h"
#include "runtime/system/stack_walk.h"

namespace pathprof::rt {
namespace {

using abi::Record;
using abi::Site;
using abi::SlotKind;
using Stop = StackSample::Stop;

// A deeper stack would take more than a few percent of a tick to walk.
constexpr unsigned kDeepestWalk = 4096;

// The tree folds a third call in a row from one site into the second.
bool isThirdAlike(const StackSample& sample, const Stop& stop) {
  const auto is_alike = [&](unsigned back) {
    const Stop& other = sample.stops[sample.count - back];
    return other.body == stop.body && other.slot == stop.slot && other.library == stop.library;
  };
  return sample.count >= 2 && is_alike(1) && is_alike(2);
}

void collectStops(StackWalk& walk, StackSample& sample, SampleAt at, uintptr_t target) {
  sample.count = sample.depth = 0;
  uintptr_t library = 0;
  bool is_first = true;
  while (sample.depth++ < kDeepestWalk && sample.count < StackSample::kMostStops) {
    const FrameRules* frame = walk.next();
    if (frame == nullptr) break;
    const KnownUnit* unit = frame->mark != nullptr ? unitOf(*frame->mark) : nullptr;
    if (unit == nullptr) {
      library = frame->function;
      continue;
    }
    const abi::Body& body = unit->body(frame->mark->body);
    // Between its calls, the last mark in a function's code need not be the last that it passed.
    const bool has_slot = !walk.wasInterrupted() && frame->slot < body.slots;
    const Stop stop = {unit, &body, has_slot ? frame->slot : 0,
                       is_first && at == SampleAt::kPoll ? target : library};
    const bool has_just_begun = is_first && at == SampleAt::kEntry;
    if (!has_just_begun && !isThirdAlike(sample, stop)) sample.stops[sample.count++] = stop;
    library = 0;
    is_first = false;
  }
  sample.is_complete = walk.isComplete();
}

// Inlined frames are made together with those around them.
Record* unclocked(Record* record) {
  for (Record* at = record; at != nullptr; at = at->parent) {
    at->clocked = 0;
    if (at->kind != RecordKind::kInlined) break;
  }
  return record;
}

// Goes down the tree, from the call that it was last given.
class Descent {
 public:
  Descent(const Call& call, Record& caller) : call_(call), caller_(&caller) {}

  // Each returns false when memory runs out.
  bool enter(const Stop& stop) {
    node_ = calleeOf(call_, *caller_, stop.unit->unit, *stop.body);
    return node_ != nullptr && (caller_ = unclocked(node_->frame(0).record)) != nullptr;
  }

  // Goes on to where `stop` calls `callee`. If that is null, it goes into the library.
  bool call(const Stop& stop, const Stop* callee) {
    const bool is_call = stop.slot >= stop.body->frames;
    const abi::SlotShape& shape = stop.body->shapes()[is_call ? stop.slot : stop.body->slots - 1];
    Site& site = *reinterpret_cast<Site*>(reinterpret_cast<char*>(node_) + shape.offset);
    call_ = callAt(&site);
    if (call_.frame == nullptr) return false;
    caller_ = unclocked(call_.frame);
    const bool is_library = callee == nullptr || stop.library != 0;
    abi::LibraryFrame* library = nullptr;
    if (shape.kind == SlotKind::kExternal && is_library && !isPollingSymbol(shape.symbol)) {
      library = libraryFrameAt(site);
    } else if (shape.kind == SlotKind::kIndirect && (callee != nullptr || isInLibrary(stop))) {
      // A target with timers gets no library frame. No function is at such an address.
      const uintptr_t address = is_library ? stop.library : callee->body->id | uint64_t{1} << 63;
      if (!is_library) learnAddress(address, 0, /*has_timers=*/true);
      abi::Target* target = targetAt(site, address);
      if (target == nullptr) return false;
      if (target->site.library != nullptr) {
        library = &nameLibraryFrame(*target, *target->site.library);
      }
      call_ = callAt(&target->site);
      caller_ = call_.frame;
    }
    if (library != nullptr) caller_ = unclocked(library->frame.record);
    return true;
  }

  void enterFrame(uint32_t slot) {
    if (Record* record = recordOf(node_->frame(slot))) caller_ = unclocked(record);
  }

  Record* frame() const { return caller_; }

 private:
  static bool isInLibrary(const Stop& stop) {
    return stop.library != 0 && !isPollingFunction(stop.library);
  }

  Call call_;
  Record* caller_;
  abi::Node* node_ = nullptr;
};

// Code with timers takes a function of this mode for a library's. Returns that call, if one is
// open.
Call openLibraryCall(const Thread& thread) {
  Site* cursor = load(thread.head->cursor);
  const Call call = !isPlaceholder(cursor) ? callAt(cursor) : Call{};
  const bool is_own = call.frame != nullptr && call.own->profile == thread.profile;
  const abi::LibraryFrame* library = is_own ? call.library() : nullptr;
  return library != nullptr && library->frame.busy != 0 ? call : Call{};
}

Record* placeStops(Thread& thread, StackSample& sample, SampleAt at) {
  Call call = openLibraryCall(thread);
  Record* caller = nullptr;
  unsigned count = sample.count;
  if (call.frame != nullptr) {
    caller = call.library()->frame.record;
    // The functions with timers are somewhere among the frames that have no marks.
    count = at != SampleAt::kEntry && sample.count != 0 ? 1 : 0;
    while (count < sample.count && sample.stops[count].library == 0) count++;
  } else {
    caller = thread.profile->root->frame(0).record;
    if (!sample.is_complete && count != 0) caller = overflowAtDepth(caller, 0);
    if (caller == nullptr) return nullptr;
    call = callAt(firstSiteOf(nodeOf(*caller->frame)));
  }
  Descent descent(call, *caller);
  while (count-- != 0) {
    const Stop& stop = sample.stops[count];
    if (!descent.enter(stop)) break;
    const bool is_call = stop.slot >= stop.body->frames;
    if (count == 0 && (!is_call || (at == SampleAt::kEntry && stop.library == 0))) {
      descent.enterFrame(is_call ? stop.body->shapes()[stop.slot].parent : stop.slot);
    } else if (!descent.call(stop, count != 0 ? &stop - 1 : nullptr)) {
      break;
    }
  }
  return descent.frame();
}

}  // namespace

Record* findSampledFrame(Thread& thread, StackSample& sample, SampleAt at, uintptr_t target) {
  StackWalk walk;
  if (&thread == this_thread.thread) {
    walk.beginHere();
  } else if (!walk.beginInThread(thread.tid)) {
    return nullptr;
  }
  collectStops(walk, sample, at, target);
  return at != SampleAt::kAnywhere || sample.count != 0 ? placeStops(thread, sample, at) : nullptr;
}

}  // namespace pathprof::rt
