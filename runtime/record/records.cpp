#include "runtime/record/records.h"

namespace pathprof::rt {
namespace {

using abi::Record;

// What was recorded before the fork is the parent's to write.
void forgetParentsFigures(Record& record) {
  record.written_calls = load(record.frame->calls);
  record.longest_ns = 0;
  for (uint64_t& figure : record.figures) store(figure, 0);
  if (record.entered_ns != 0) record.entered_ns = record.profile->thread->started_ns;
  if (record.rare == nullptr) return;
  for (uint64_t& figure : record.rare->figures) store(figure, 0);
}

}  // namespace

void* allocateInTree(ThreadProfile& profile, Arena& arena, size_t size) {
  profile.tree_bytes += size;
  return allocate(arena, size);
}

Record* newRecord(ThreadProfile& profile, abi::Frame& frame, Record* parent, RecordKind kind) {
  auto* record = allocateInTree<Record>(profile);
  if (record == nullptr) return nullptr;
  record->profile = &profile;
  record->frame = &frame;
  record->parent = parent;
  record->depth = parent != nullptr ? parent->depth + 1 : 0;
  record->kind = kind;
  record->clocked = kOnTrial;
  return record;
}

RareFields* rareFieldsOf(Record& record) {
  if (load(record.rare) == nullptr) {
    replace(record.rare, nullptr, allocateInTree<RareFields>(*record.profile));
  }
  return load(record.rare);
}

void addRareFigure(Record& record, Figure figure, uint64_t amount) {
  RareFields* rare = amount != 0 ? rareFieldsOf(record) : nullptr;
  if (rare != nullptr) fetchAdd(rare->figures[figure - kCommonFigures], amount);
}

// The writer needs a parent to be listed before its children. This goes without recursion, as it
// runs on the program's stack.
void listAnew(Record& record) {
  const uint32_t current = process->generation;
  while (load(record.generation) != current) {
    Record* outermost = &record;
    while (outermost->parent != nullptr && load(outermost->parent->generation) != current) {
      outermost = outermost->parent;
    }
    const uint32_t old = exchange(outermost->generation, current);
    if (old == current) continue;
    if (old != 0) forgetParentsFigures(*outermost);
    push(outermost->profile->records, outermost);
  }
}

void markLeak(Record* one, Record* other) {
  while (one != other && one != nullptr && other != nullptr) {
    Record*& deeper = one->depth > other->depth ? one : other;
    deeper->leaky = 1;
    deeper = deeper->parent;
  }
}

}  // namespace pathprof::rt
