#include "runtime/record/busy_frame.h"

#include "runtime/base/lock_free.h"
#include "runtime/record/nodes.h"

namespace pathprof::rt {

using abi::Record;

Record* busyWithin(abi::Frame& own) {
  const uint8_t busy = load(own.busy);
  if (busy == 0) return nullptr;
  Record* record = load((&own - (busy - 1))->record);
  return record != nullptr ? record : own.record;
}

Record* findBusyFrame(abi::Site* cursor) {
  if (isPlaceholder(cursor)) return nullptr;
  Record* found = busyWithin(load(cursor->callee)->frame(0));
  const Call call = callAt(cursor);
  abi::LibraryFrame* library = call.library();
  if (found == nullptr && library != nullptr) found = busyWithin(library->frame);
  for (Record* above = call.own; found == nullptr && above != nullptr; above = above->parent) {
    if (above->kind != RecordKind::kInlined) found = busyWithin(*above->frame);
  }
  return found;
}

}  // namespace pathprof::rt
