#include "runtime/record/clocking.h"

#include "runtime/record/journal.h"
#include "runtime/record/nodes.h"
#include "runtime/record/records.h"

namespace pathprof::rt {
namespace {

using abi::Record;

// A frame is short if its mean is under the first bound over a whole trial, or under the second
// at any of the checks along the way.
constexpr uint32_t kTrialCalls = 64;
constexpr uint64_t kShortCallNs = 8000;
constexpr uint32_t kCallsPerCheck = 8;
constexpr uint64_t kTinyCallNs = 1000;

// Where the clock is dear, a frame is short, at once, if its mean is under this many readings, and
// trials may take the allowance plus that share of the time.
constexpr uint64_t kShortCallReadings = 40;
constexpr uint64_t kAllowanceNs = 2000000;
constexpr uint64_t kAllowedShare = 20;

uint64_t shortCallNs() {
  return isClockDear() ? kShortCallReadings * process->clock_cost_ns : kShortCallNs;
}

bool provedShort(Record& frame) {
  const uint64_t calls = frame.trial_calls;
  const bool checks_each_call = isClockDear() || frame.parent->clocked == 0;
  if (calls == 0 || (calls % kCallsPerCheck != 0 && !checks_each_call)) return false;
  const bool is_whole = calls >= kTrialCalls || isClockDear();
  // Setting a frame up is taken off its first trial, which can leave that below 0.
  const bool is_short = static_cast<int64_t>(frame.trial_ns) <
                        static_cast<int64_t>(calls * (is_whole ? shortCallNs() : kTinyCallNs));
  if (is_short || calls >= kTrialCalls) frame.trial_calls = 0, frame.trial_ns = 0;
  return is_short;
}

void noteChange(Record& frame, EventKind kind) {
  if (Journal* journal = frame.profile->journal) noteEvent(*journal, kind, &frame);
}

void unclockIfShort(Record& frame) {
  if (!provedShort(frame) || frame.clocked != kOnTrial) return;
  frame.clocked = 0;
  frame.entered_ns = 0;
  noteChange(frame, EventKind::kUnclocked);
  if (frame.rare != nullptr) frame.rare->calls_at_sample = frame.frame->calls;
}

void noteDuration(Record& frame, uint64_t ns) {
  if (ns > frame.longest_ns) store(frame.longest_ns, ns);
}

// The calls around it were at least as long, and those that are not clocked have no other way to
// know.
void noteCall(Record& frame, uint64_t ns) {
  if (ns <= frame.longest_ns) return;
  noteDuration(frame, ns);
  for (Record* above = frame.parent; above->clocked == 0; above = above->parent)
    noteDuration(*above, ns);
}

}  // namespace

bool isClockDear() { return process->clock_cost_ns > kDearClockNs; }

void skipTrialIfDear(const Thread& thread, Record& frame) {
  if (frame.clocked != kOnTrial) return;
  const uint64_t allowance = kAllowanceNs + (thread.settled_ns - thread.started_ns) / kAllowedShare;
  if (isClockDear() && thread.readings * process->clock_cost_ns > allowance) frame.clocked = 0;
}

void beginClockedCall(Record& frame, uint64_t now_ns) {
  // A frame that is always left by a jump or an exception has only this chance.
  if (frame.entered_ns != 0 && frame.recursive == 0) unclockIfShort(frame);
  if (frame.clocked == 0) return;
  frame.trial_calls++;
  frame.entered_ns = now_ns;
  addFigure(frame, kClockedCalls, 1);
  if (frame.recursive != 0 && frame.trial_calls > kTrialCalls) unclockIfShort(frame);
}

void endClockedCall(Record& frame, uint64_t now_ns) {
  if (frame.entered_ns == 0) {
    // Optimisation can leave a frame that is left more often than it is entered.
    frame.trial_calls++;
  } else if (now_ns > frame.entered_ns) {
    frame.trial_ns += now_ns - frame.entered_ns;
    noteCall(frame, now_ns - frame.entered_ns);
  }
  frame.entered_ns = 0;
  unclockIfShort(frame);
}

void startClocking(Record& frame, Clocking how) {
  frame.clocked = how;
  frame.frame->stamp = kNoStamp;
  if (frame.kind == RecordKind::kFunction) nodeOf(*frame.frame).key = 0;
}

// The samples of a frame and its descendants are at least a tick apart. So a frame that has made
// few calls since the last of them may no longer be short.
void clockAgainIfLong(Record& frame, uint64_t now_ns, uint64_t stalled_ns) {
  for (Record* above = &frame; above->clocked == 0; above = above->parent) {
    RareFields* rare = above->kind != RecordKind::kOverflow ? rareFieldsOf(*above) : nullptr;
    if (rare == nullptr) continue;
    const uint64_t calls = above->frame->calls;
    const uint64_t since = calls - exchange(rare->calls_at_sample, calls);
    if (stalled_ns == 0 && since * shortCallNs() * 4 > process->tick_ns) continue;
    startClocking(*above, kOnTrial);
    noteChange(*above, EventKind::kClocked);
    above->entered_ns = now_ns - (since == 0 ? process->tick_ns : 0) - stalled_ns;
    above->trial_calls++;
  }
}

void noteOpenCalls(Record& frame, uint64_t now_ns, uint64_t stalled_ns) {
  for (Record* above = &frame; above != nullptr; above = above->parent) {
    const uint64_t entered = load(above->entered_ns);
    noteDuration(*above, entered != 0 && entered < now_ns ? now_ns - entered : stalled_ns);
  }
}

}  // namespace pathprof::rt
