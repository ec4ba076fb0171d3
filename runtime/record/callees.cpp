#include "runtime/record/callees.h"

#include "runtime/record/counters.h"
#include "runtime/record/records.h"
#include "runtime/record/tree.h"
#include "runtime/system/dynamic_symbols.h"
#include "runtime/system/system.h"

namespace pathprof::rt {
namespace {

using abi::LibraryFrame;
using abi::Record;
using abi::Site;
using abi::Target;
using abi::Targets;

constexpr uint64_t kMaxCachedTargets = 1024;

// Without `library`, the frame gets memory of its own.
LibraryFrame* newLibraryFrame(Record& parent, RecordKind kind, uint32_t slot,
                              LibraryFrame* library = nullptr) {
  ThreadProfile& profile = *parent.profile;
  if (library == nullptr) {
    library = static_cast<LibraryFrame*>(
        allocateInTree(profile, profile.thread->hot, sizeof(LibraryFrame)));
    if (library == nullptr) return nullptr;
    library->frame.stamp = kNoStamp;
  }
  Record* record = newRecord(profile, library->frame, &parent, kind);
  if (record == nullptr) return nullptr;
  record->code = parent.code;
  record->slot = slot;
  library->thread = profile.thread->head;
  // A signal handler may have set up a site's own frame meanwhile.
  if (replace(library->frame.record, nullptr, record)) ensureListed(*record);
  publish();
  return library;
}

uint64_t* countFor(const Call& call, uintptr_t address) {
  const abi::KeyedTable table = {call.shape->table, call.shape->table_bits, 1};
  uint64_t* count = table.first_entry != abi::kNoTable
                        ? countOfKey(nodeOf(*call.own->frame).counters, table, address)
                        : nullptr;
  return count != nullptr ? count : &placeholders.count;
}

// `frame` is the one that makes the call, or the head of an overflow.
Target* newTarget(const Call& call, Record& frame, uintptr_t address) {
  ThreadProfile& profile = *frame.profile;
  auto* state =
      static_cast<TargetState*>(allocateInTree(profile, profile.thread->hot, sizeof(TargetState)));
  if (state == nullptr) return nullptr;
  Target& target = state->target;
  state->frame = &frame;
  state->caller = call.frame;
  state->slot = &frame == call.frame ? call.slot : 0;
  state->site_id = mix(call.id, address);
  state->only_place = &target;
  target.signpost = reinterpret_cast<uintptr_t>(state) + abi::kTargetSignpostTag;
  target.address = address;
  target.count = countFor(call, address);
  target.site.callee = &placeholders.node;
  if (!isKnownToHaveTimers(address)) {
    target.site.library = newLibraryFrame(frame, RecordKind::kLibraryTarget, state->slot);
  }
  publish();
  return &target;
}

Target* findTarget(const Call& call, uintptr_t address) {
  const uint64_t own_key = mix(reinterpret_cast<uintptr_t>(call.site), address);
  if (const Link* link = find(call.own->links, own_key)) return link->target;
  Record* overflow = hasRoomToGrow(*call.own) ? nullptr : overflowFor(*call.frame);
  Record& frame = overflow != nullptr ? *overflow : *call.frame;
  const Link* link = findOrLink(
      overflow != nullptr ? *overflow : *call.own,
      overflow != nullptr ? mix(call.id, address) : own_key,
      [&](Link& made) { return (made.target = newTarget(call, frame, address)) != nullptr; });
  return link != nullptr ? link->target : nullptr;
}

Target*& placeOf(Targets& targets, uintptr_t address) {
  return targets.places()[address * abi::kTargetSpread >> abi::kTargetShift & targets.mask];
}

// A site's first cache is its target's own, which has one place and is never written to. A larger
// one replaces it whenever two targets want one place.
void cacheTarget(const Call& call, Target& target) {
  Targets* targets = load(call.site->targets);
  const bool is_taken = load(placeOf(*targets, target.address)) != &placeholders.target.target;
  const uint64_t size = 4 * (targets->mask + 1);
  if (is_taken && size <= kMaxCachedTargets && hasRoomToGrow(*call.own)) {
    ThreadProfile& profile = *call.own->profile;
    auto* larger = static_cast<Targets*>(
        allocateInTree(profile, profile.thread->hot, sizeof(Targets) + size * sizeof(Target*)));
    if (larger == nullptr) return;
    larger->mask = size - 1;
    for (uint64_t i = 0; i < size; i++) larger->places()[i] = &placeholders.target.target;
    for (uint64_t i = 0; i <= targets->mask; i++) {
      Target* held = load(targets->places()[i]);
      if (held->address != 0) placeOf(*larger, held->address) = held;
    }
    targets = larger;
  }
  if (targets->mask == 0) {
    targets = &stateOf(target).alone;
  } else {
    store(placeOf(*targets, target.address), &target);
  }
  store(call.site->targets, targets);
}

bool isNamed(const abi::Body& body, uint32_t symbol) {
  for (uint32_t i = 0; i < body.symbols; i++) {
    if (body.symbolHashes()[i] == symbol) return true;
  }
  return false;
}

// The moments between the call and the callee's entry become the caller's.
void dissolve(const Call& call, Record& record) {
  if (exchange(call.site->library, nullptr) == nullptr) return;  // A signal handler came first.
  if (call.shape != nullptr) store(call.shape->symbol, kCalleeHasTimers);
  record.frame->busy = 0;
  record.frame->stamp = kNoStamp;
  // An earlier call that never got there, say through a wrapper, was a library call after all.
  if (fetchAdd(record.frame->calls, -1) > 1) return;
  record.kind = RecordKind::kDissolved;
  record.figures[kClockedCalls] = record.figures[kSetupNs] = 0;
  Thread& thread = *record.profile->thread;
  replace(thread.position, &record, record.parent);
  replace(thread.waiter, &record, nullptr);
}

}  // namespace

LibraryFrame* libraryFrameAt(Site& site) {
  if (load(site.library) == &placeholders.library) {
    const Call call = callAt(&site);
    LibraryFrame* made = nullptr;
    if (call.frame != nullptr && load(call.shape->symbol) != kCalleeHasTimers) {
      made = newLibraryFrame(*call.frame, RecordKind::kLibrary, call.slot,
                             call.shape->form != abi::SiteForm::kSite
                                 ? &reinterpret_cast<abi::LibrarySite&>(site).library
                                 : nullptr);
    }
    replace(site.library, &placeholders.library, made);
  }
  return load(site.library);
}

Target* targetAt(Site& site, uintptr_t address) {
  if (address == 0) return nullptr;
  Target* target = load(placeOf(*load(site.targets), address));
  if (target->address == address) return target;
  const Call call = callAt(&site);
  target = call.frame != nullptr ? findTarget(call, address) : nullptr;
  if (target != nullptr) cacheTarget(call, *target);
  return target;
}

LibraryFrame& nameLibraryFrame(Target& target, LibraryFrame& library) {
  Record* record = library.frame.record;
  keepingVectorRegisters([&] {
    const uint64_t file = identifyFileAt(target.address);
    if (record->rare != nullptr && record->rare->target.data != nullptr) {
      if (record->rare->target_file == file) return;
      LibraryFrame* fresh = newLibraryFrame(*record->parent, record->kind, record->slot);
      if (fresh == nullptr) return;
      record = fresh->frame.record;
      target.site = {{&placeholders.node}, fresh};
    }
    RareFields* rare = rareFieldsOf(*record);
    if (rare == nullptr) return;
    rare->target_file = file;
    rare->target = nameOfAddress(target.address, file);
  });
  return reinterpret_cast<LibraryFrame&>(*record->frame);
}

Record& callerOf(const Call& call, const abi::Body& body, uintptr_t self) {
  LibraryFrame* library = call.library();
  if (library == nullptr || library == &placeholders.library) return *call.frame;
  Record& record = *library->frame.record;
  const uint32_t symbol = call.shape != nullptr ? load(call.shape->symbol) : 0;
  const bool is_callee = call.target != nullptr
                             ? call.target->target.address == self
                             : symbol == kCalleeHasTimers || isNamed(body, symbol);
  if (!is_callee) return record;
  dissolve(call, record);
  return *call.frame;
}

}  // namespace pathprof::rt
