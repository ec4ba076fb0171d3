#include "runtime/record/pins.h"

#include "runtime/record/clocking.h"
#include "runtime/record/ring.h"

namespace pathprof::rt {
namespace {

using abi::Record;

// In calls of the callee for each call of the chosen frame.
constexpr uint64_t kSeldomCalls = 2;
constexpr uint64_t kMostPinnedCalls = 4;
constexpr uint64_t kRareOneIn = 16;

// The first calls are cold, and too few to say how often a callee is called.
constexpr uint64_t kCallsBeforePinning = 4;

// The timer's interrupt alone can make the call that it falls in several times as long.
constexpr uint64_t kLongStretchOfSlowCallNs = 200000;
constexpr uint64_t kSlowOverMean = 4;

bool isSeldomCalled(const Record& callee, const Record& chosen) {
  return callee.frame->calls <= kSeldomCalls * chosen.frame->calls;
}

// The first two cost more than their share, for without them most slow calls have no explanation.
uint64_t pinsPaidForBy(uint64_t ns) { return (ns >= 300) + (ns >= 1500) + ns / 5000; }

void unpin(Record* frame) {
  if (frame != nullptr && frame->clocked == kPinned) frame->clocked = kOnTrial;
}

}  // namespace

void Pins::review(Record& callee, const Record& chosen, uint64_t calls, uint64_t ns,
                  uint64_t shortest_ns) {
  if (calls > kMostPinnedCalls) return unpin(&callee);
  if (callee.parent != &chosen || chosen.frame->calls < kCallsBeforePinning) return;
  const uint64_t places = pinsPaidForBy(shortest_ns);
  while (longest_count_ > places) dropLeast();
  for (uint64_t i = 0; i < longest_count_; i++) {
    if (longest_[i].frame != &callee) continue;
    if (ns < longest_[i].shortest_ns) longest_[i].shortest_ns = ns;
    return;
  }
  if (callee.clocked != kOnTrial || !isSeldomCalled(callee, chosen) || isClockDear()) return;
  // Its trial begins anew, and so ends only if it stops being rare.
  if (callee.frame->calls * kRareOneIn <= chosen.frame->calls) {
    callee.trial_calls = 0, callee.trial_ns = 0;
    return;
  }
  longest_[longest_count_++] = {&callee, ns};
  callee.clocked = kPinned;
  if (longest_count_ > places || longest_count_ > kMostLongest) dropLeast();
}

void Pins::dropLeast() {
  Pin* least = &longest_[0];
  for (uint64_t i = 1; i < longest_count_; i++) {
    if (longest_[i].shortest_ns < least->shortest_ns) least = &longest_[i];
  }
  unpin(least->frame);
  *least = longest_[--longest_count_];
}

void Pins::followSample(Journal& journal, Record& sampled, const Record& chosen, uint64_t ns,
                        uint64_t mean_ns) {
  if (ns < kLongStretchOfSlowCallNs || ns < kSlowOverMean * mean_ns) return;
  Record *found = nullptr, *above = &sampled;
  for (; above->depth > chosen.depth; above = above->parent) {
    const bool is_call = above->kind < RecordKind::kRoot;
    if (found == nullptr && is_call && isSeldomCalled(*above, chosen)) found = above;
  }
  if (above != &chosen || found == nullptr || found->clocked > kOnTrial) return;
  Record*& place = sampled_[samples_++ % kMostSampled];
  unpin(place);
  place = found;
  if (found->clocked == 0) addEvent(journal, EventKind::kClocked, found);
  startClocking(*found, kPinned);
}

}  // namespace pathprof::rt
