// Encodes a thread's waits for locks, and marks them written. See run_encoder.h.
#pragma once

#include <stdint.h>

#include "runtime/abi/journal.h"
#include "runtime/encode/frame_table.h"

namespace pathprof::rt {

struct WaitFigures {
  uint64_t waits, ns, longest_ns;
};

// Writes a LockWaits.Wait. `address` serves if `sum` has no lock.
template <typename Memory, typename Pages>
[[gnu::noinline]] void encodeWait(const Encoding<Memory, Pages>& to,
                                  FrameTable<Memory, Pages>& frames, unsigned field,
                                  const LockWaits& sum, WaitFigures figures, uint64_t address = 0) {
  using Wait = schema::LockWaits::Wait;
  using Fields = schema::LockWaits::Lock;
  to.wire.nest(field, [&] {
    to.wire.nest(Wait::kLock, [&] {
      const Lock* lock = to.memory.at(sum.lock);
      to.wire.number(Fields::kAddress, lock != nullptr ? lock->key : address);
      if (lock == nullptr || lock->symbol.size == 0) return;
      to.bytes(Fields::kSymbol, lock->symbol);
      to.wire.number(Fields::kOffset, lock->offset);
    });
    to.wire.number(Wait::kKind, static_cast<uint64_t>(sum.use));
    to.wire.number(Wait::kFrame, frames.indexOf(sum.frame));
    if (const abi::Record* releaser = to.memory.at(sum.releaser)) {
      to.wire.always(Wait::kReleaserFrame, frames.indexOf(sum.releaser));
      to.wire.number(Wait::kReleaserTid, sum.releaser_tid);
      const ThreadProfile* profile = to.memory.at(releaser->profile);
      if (profile != nullptr) to.threadName(Wait::kReleaserName, *profile);
    }
    to.wire.number(Wait::kWaits, figures.waits);
    to.wire.number(Wait::kNs, figures.ns);
    to.wire.number(Wait::kLongestNs, figures.longest_ns);
  });
}

// Writes one packet, or none if there is nothing new.
template <typename Memory, typename Pages>
[[gnu::noinline]] void encodeLockWaits(const Encoding<Memory, Pages>& to,
                                       const ThreadProfile& profile, Journal& journal) {
  using Fields = schema::LockWaits;
  const size_t start = to.wire.size(), taken = to.takings.count();
  FrameTable frames(to);
  to.packet(schema::Packet::kLockWaits, [&] {
    to.wire.number(Fields::kPid, to.process.pid);
    to.wire.fixed(Fields::kProcessId, to.process.id);
    to.wire.number(Fields::kTid, profile.tid);
    to.threadName(Fields::kThreadName, profile);
    to.each(journal.lock_waits, [&](LockWaits& sum) {
      const uint64_t waits = to.takings.takeNew(sum.waits.value, sum.waits.written);
      if (waits == 0) return;
      encodeWait(to, frames, Fields::kWaits, sum,
                 {waits, to.takings.takeNew(sum.ns.value, sum.ns.written),
                  to.takings.takeMaximum(sum.longest_ns)});
    });
    frames.write(Fields::kFrames);
  });
  if (to.takings.count() == taken) to.wire.shortenTo(start);
}

}  // namespace pathprof::rt
