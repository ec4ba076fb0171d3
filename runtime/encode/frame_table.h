// Gathers the `frames` of one packet: the records that it names, and their ancestors.
#pragma once

#include <stdint.h>

#include "runtime/encode/encoding.h"

namespace pathprof::rt {

// A record's `number` is its index if the table has it there, so no number ever needs clearing.
template <typename Memory, typename Pages>
class FrameTable {
 public:
  explicit FrameTable(const Encoding<Memory, Pages>& to) : to_(to) {}

  // A record that cannot be written has its parent's index. All roots have 0, as has null.
  [[gnu::noinline]] uint32_t indexOf(abi::Record* pointer) {
    abi::Record* record = shownFor(pointer);
    if (record == nullptr) return 0;
    // The new ones go in from the innermost, and are then turned round.
    const size_t first = records_.count();
    for (abi::Record* at = record; at != nullptr && !has(*at); at = shownFor(at->parent)) {
      at->number = records_.count() + 1;
      if (!records_.add(at)) return to_.wire.fail(), 0;
    }
    for (size_t low = first, high = records_.count(); low + 1 < high; low++, high--) {
      abi::Record* inner = records_[low];
      (records_[low] = records_[high - 1])->number = low + 1;
      (records_[high - 1] = inner)->number = high;
    }
    return record->number;
  }

  [[gnu::noinline]] void write(unsigned field) {
    using Context = schema::Context;
    to_.wire.nest(field, [&] {
      to_.wire.number(Context::kKind, static_cast<uint64_t>(Context::Kind::kRoot));
    });
    for (size_t i = 0; i < records_.count(); i++) {
      to_.wire.nest(field, [&] {
        const abi::Record* parent = shownFor(records_[i]->parent);
        if (parent != nullptr && has(*parent)) to_.wire.number(Context::kParent, parent->number);
        to_.identify(*records_[i]);
      });
    }
  }

 private:
  bool has(const abi::Record& record) {
    return record.number - size_t{1} < records_.count() && records_[record.number - 1] == &record;
  }

  abi::Record* shownFor(abi::Record* pointer) {
    abi::Record* record = to_.memory.at(pointer);
    while (record != nullptr && !has(*record) &&
           (record->kind == RecordKind::kDissolved || !to_.isListed(*record))) {
      record = to_.memory.at(record->parent);
    }
    return record != nullptr && record->kind != RecordKind::kRoot ? record : nullptr;
  }

  const Encoding<Memory, Pages>& to_;
  List<abi::Record*, Pages> records_;
};

}  // namespace pathprof::rt
