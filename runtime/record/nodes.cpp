#include "runtime/record/nodes.h"

#include "runtime/record/choosing.h"
#include "runtime/record/records.h"
#include "runtime/record/this_thread.h"
#include "runtime/system/system.h"

namespace pathprof::rt {

Placeholders placeholders;

namespace {

using abi::Frame;
using abi::Node;
using abi::Record;
using abi::Site;
using abi::SlotKind;
using abi::SlotShape;

struct {
  Code code;
  SlotShape shapes[2];
} bare = {
    {.key = 0,
     .children = {},
     .module = 0,
     .index = 0,
     .slots = 2,
     .frames = 1,
     .node_size = sizeof(Node) + sizeof(Node*)},
    {{},
     {.offset = sizeof(Node), .parent = 0, .kind = SlotKind::kCall, .table_bits = 0, .symbol = 0}}};

void setUpSite(Site& site, const SlotShape& shape) {
  site.callee = &placeholders.node;
  if (shape.kind == SlotKind::kIndirect) {
    site.targets = &placeholders.target.alone;
    site.library = nullptr;
    reinterpret_cast<abi::IndirectSite&>(site).latest = nullptr;
  } else if (shape.kind == SlotKind::kExternal) {
    site.library = load(shape.symbol) != kCalleeHasTimers ? &placeholders.library : nullptr;
    if (shape.form == abi::SiteForm::kSite) return;
    abi::LibraryFrame& library = reinterpret_cast<abi::LibrarySite&>(site).library;
    clearBytes(&library, sizeof library);
    library.frame.stamp = kNoStamp;
    if (shape.form == abi::SiteForm::kLockSite) {
      reinterpret_cast<abi::LockSite&>(site).gate = kNoStamp;
    }
  }
}

void setCode(Record& record, Code& code) {
  record.code = &code;
  if (process->chosen_frames != nullptr && chosenFrameOf(record) != nullptr)
    record.clocked = kChosen;
}

// The nearest before `site`, with its tag.
uintptr_t signpostOf(const Site* site) {
  const auto* word = reinterpret_cast<const uintptr_t*>(site) - 1;
  while ((load(*word) & abi::kSignpostTag) == 0) word--;
  return *word;
}

// The slot whose site lies at `offset` from its node.
uint32_t slotAt(Code& code, uint64_t offset) {
  uint32_t low = 0;
  for (uint32_t high = code.slots; high - low > 1;) {
    const uint32_t middle = low + (high - low) / 2;
    (code.shapes()[middle].offset <= offset ? low : high) = middle;
  }
  return low;
}

}  // namespace

void setUpPlaceholders() {
  static const uint64_t no_tick = kNoTick;
  no_head.cursor = &placeholders.site;
  no_head.tick = &no_tick;
  placeholders.site.callee = &placeholders.node;
  placeholders.library.frame.stamp = kNoStamp;
  placeholders.library.thread = &no_head;
  // A call of a null pointer finds this target, and goes on to crash as it would have.
  abi::Target& target = placeholders.target.target;
  target.site.callee = &placeholders.node;
  target.count = &placeholders.count;
  placeholders.target.only_place = &target;
}

Code* codeOf(const abi::Unit& unit, const abi::Body& body) {
  return findOrAdd(process->codes, body.id, [&]() -> Code* {
    const size_t shapes = body.slots * sizeof(SlotShape);
    auto* code = static_cast<Code*>(allocate(process->arena, sizeof(Code) + shapes));
    if (code == nullptr) return nullptr;
    code->module = unit.id;
    code->index = body.index;
    code->slots = body.slots;
    code->frames = body.frames;
    code->node_size = body.node_size;
    copyBytes(code->shapes(), body.shapes(), shapes);
    return code;
  });
}

Record* newNode(ThreadProfile& profile, Record* parent, Code& code) {
  const size_t frames = code.frames * sizeof(Frame);
  auto* memory =
      static_cast<char*>(allocateInTree(profile, profile.thread->hot, frames + code.node_size));
  if (memory == nullptr) return nullptr;
  auto& node = *reinterpret_cast<Node*>(memory + frames);
  node.thread = profile.thread->head;
  for (uint32_t index = 0; index < code.frames; index++) {
    node.frame(index).stamp = kNoStamp;
    node.frame(index).index = index;
  }
  // The words that no site takes are the signposts.
  auto* words = reinterpret_cast<uintptr_t*>(&node);
  for (size_t i = offsetof(Node, signpost) / sizeof *words; i < code.node_size / sizeof *words;
       i++) {
    words[i] = reinterpret_cast<uintptr_t>(&node) + abi::kSignpostTag;
  }
  for (uint32_t slot = code.frames; slot < code.slots; slot++) {
    const SlotShape& shape = code.shapes()[slot];
    setUpSite(*reinterpret_cast<Site*>(reinterpret_cast<char*>(&node) + shape.offset), shape);
  }
  Record* record = newRecord(profile, node.frame(0), parent, RecordKind::kFunction);
  if (record == nullptr) return nullptr;
  setCode(*record, code);
  record->epoch = record;
  node.frame(0).record = record;
  publish();
  return record;
}

Record* newBareNode(ThreadProfile& profile, Record* parent, RecordKind kind) {
  Record* record = newNode(profile, parent, bare.code);
  if (record == nullptr) return nullptr;
  record->kind = kind;
  record->clocked = kind == RecordKind::kRoot ? kOnTrial : 0;
  return record;
}

Record* recordOfInlined(Frame& frame) {
  if (frame.index == 0) return nullptr;
  Node& node = nodeOf(frame);
  Record& own = *node.frame(0).record;
  Record* parent = recordOf(node.frame(own.code->shapes()[frame.index].parent));
  Record* record =
      parent != nullptr ? newRecord(*own.profile, frame, parent, RecordKind::kInlined) : nullptr;
  if (record == nullptr) return nullptr;
  setCode(*record, *own.code);
  record->slot = frame.index;
  publish();
  if (replace(frame.record, nullptr, record)) ensureListed(*record);
  return frame.record;
}

Call callAt(Site* site) {
  const uintptr_t signpost = signpostOf(site);
  if ((signpost & abi::kTargetSignpostTag) == abi::kTargetSignpostTag) {
    auto* target = reinterpret_cast<TargetState*>(signpost - abi::kTargetSignpostTag);
    Record* own = nodeOf(*target->frame->frame).frame(0).record;
    return {site, target->frame, own, nullptr, target, target->slot, target->site_id};
  }
  auto* node = reinterpret_cast<Node*>(signpost - abi::kSignpostTag);
  Record* own = node->frame(0).record;
  Code& code = *own->code;
  const uint32_t slot = slotAt(code, reinterpret_cast<char*>(site) - reinterpret_cast<char*>(node));
  SlotShape& shape = code.shapes()[slot];
  Record* frame = recordOf(node->frame(shape.parent));
  return {site, frame, own, &shape, nullptr, &code != &bare.code ? slot : 0, mix(code.key, slot)};
}

}  // namespace pathprof::rt
