#include "tools/timeline/call_nester.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "tools/sum/recording.h"

namespace pathprof {
namespace {

// One event opens at most this many calls, the innermost. Otherwise samples that go to and fro
// between two very deep stacks would fill the memory.
constexpr size_t kMostUnseenCalls = 256;

}  // namespace

TraceFrames::TraceFrames(const Profile& profile) : frames_(profile.recording->frames.size()) {
  const std::vector<RecordedContext>& recorded = profile.recording->frames;
  for (uint32_t i = 1; i < frames_.size(); ++i) {
    Frame& frame = frames_[i];
    frame.parent = callOf(recorded[i].parent);
    frame.stack = profile.stack_of_frame[i];
    frame.is_call = frame.stack != frames_[frame.parent].stack;
    frame.recursion = frames_[frame.parent].recursion;
    frame.recursive = recorded[i].recursive;
    if (frame.recursion != kNone || !frame.recursive) continue;
    const auto function_of = [&](uint32_t id) {
      return profile.stacks.nodes[frames_[id].stack].function;
    };
    frame.recursion = frame.parent;
    for (size_t steps = 0; steps < kMostUnseenCalls && frame.recursion != 0; ++steps) {
      if (function_of(frame.recursion) == function_of(i)) break;
      frame.recursion = parentOf(frame.recursion);
    }
  }
}

uint32_t CallNester::placeOf(uint32_t frame) const {
  const auto found = places_.find(frame);
  return found == places_.end() ? kNone : found->second;
}

void CallNester::push(uint32_t frame, uint64_t begin) {
  const uint32_t place = open_.size();
  uint32_t& innermost_place = places_.try_emplace(frame, kNone).first->second;
  open_.push_back({frame, static_cast<uint32_t>(thread_.calls.size()), innermost_place});
  innermost_place = place;
  thread_.calls.push_back({.time = {begin, begin}, .stack = frames_[frame].stack, .depth = place});
}

void CallNester::popTo(size_t size) {
  for (; open_.size() > size; open_.pop_back()) {
    innermost().time.end = std::max(now_, innermost().time.begin);
    places_[open_.back().frame] = open_.back().outer;
  }
}

void CallNester::popStale() {
  while (open_.back().is_stale) popTo(open_.size() - 1);
}

// How many calls are open, up to the innermost that is measured.
size_t CallNester::measuredDepth() {
  size_t depth = open_.size();
  while (!callAt(depth - 1).measured) --depth;
  return depth;
}

// Within a recursion, the stack of `frame` may lack calls that are open. They stay so until they
// are seen to end, unless this is a new call of a frame that cannot be within itself.
size_t CallNester::depthKeptBy(uint32_t frame) {
  const TraceFrames::Frame& next = frames_[frame];
  if (next.recursion == kNone || (!next.recursive && placeOf(frame) != kNone)) return 0;
  const size_t depth = measuredDepth();
  return frames_[open_[depth - 1].frame].recursion == next.recursion ? depth : 0;
}

// Ends the calls that are not on the stack of `frame`, and opens at `begin` those that it lacks.
void CallNester::moveTo(uint32_t frame, uint64_t begin, size_t kept_depth) {
  unseen_.clear();
  for (; placeOf(frame) == kNone; frame = frames_.parentOf(frame)) {
    unseen_.push_back(frame);
    if (unseen_.size() == kMostUnseenCalls) frame = 0;
  }
  popTo(std::max<size_t>(placeOf(frame) + 1, kept_depth));
  for (const uint32_t unseen : std::views::reverse(unseen_)) {
    push(unseen, at_start_ ? now_ : begin);
    if (!at_start_ || !at_start_->contains(unseen)) continue;
    innermost().measured = true;
    innermost().earlier_ns = at_start_->at(unseen);
  }
  at_start_.reset();
}

// Ends the calls from `place` inwards, which stand for short ones, and begins them again.
void CallNester::beginAnew(size_t place, uint64_t at) {
  std::vector<uint32_t> frames;
  for (size_t i = place; i < open_.size(); ++i) frames.push_back(open_[i].frame);
  now_ = at;
  popTo(place);
  for (const uint32_t frame : frames) push(frame, at);
}

void CallNester::start(uint64_t at, uint64_t tick_ns, OpenCalls already_open) {
  now_ = at;
  tick_ns_ = tick_ns;
  at_start_ = std::move(already_open);
  push(0, at);
  innermost().measured = true;
}

void CallNester::stop(uint64_t at) {
  popStale();
  now_ = at;
  popTo(0);
}

void CallNester::enter(uint32_t frame, uint64_t at) {
  if (!frames_[frame].is_call) return;
  popStale();
  moveTo(frames_.parentOf(frame), at, depthKeptBy(frame));
  push(frame, now_ = at);
  innermost().measured = innermost().begin_seen = true;
}

void CallNester::leave(uint32_t frame, uint64_t at) {
  if (!frames_[frame].is_call || frame == 0) return;
  moveTo(frame, now_);
  innermost().measured = innermost().end_seen = true;
  now_ = at;
  popTo(open_.size() - 1);
}

// With no event in all that time, the thread was in one call of each frame on its stack.
void CallNester::stall(TimeSpan time) {
  size_t place = measuredDepth();
  if (place < open_.size()) beginAnew(place, time.begin);
  for (; place < open_.size(); ++place) callAt(place).measured = open_[place].is_stale = true;
  thread_.stalls.push_back({time, innermost().stack});
}

void CallNester::sample(uint32_t frame, uint64_t at, uint64_t stalled_ns, bool is_clocked) {
  frame = frames_.callOf(frame);
  popStale();
  const uint64_t stalled_from = std::max(now_, excess(at, stalled_ns));
  moveTo(frame, std::max(now_, excess(stalled_from, tick_ns_)), depthKeptBy(frame));
  innermost().measured |= is_clocked;
  thread_.samples.push_back({at, frames_[frame].stack});
  sampled_calls_.push_back(open_.back().call);
  if (stalled_from < at) stall({stalled_from, at});
  now_ = at;
}

void CallNester::clock(uint32_t frame, uint64_t at) {
  if (!frames_[frame].is_call || placeOf(frame) == kNone) return;
  const size_t place = placeOf(frame);
  if (open_.size() - place > kMostUnseenCalls) return;
  if (!callAt(place).measured) {
    // Those within it that are measured have just been clocked too, and begin now.
    const auto began_earlier = [&](const Open& open) {
      return thread_.calls[open.call].measured && thread_.calls[open.call].time.begin < at;
    };
    if (std::any_of(open_.begin() + place, open_.end(), began_earlier)) return;
    beginAnew(place, at);
    for (size_t i = place; i < open_.size(); ++i) callAt(i).measured = true;
  }
  open_[place].is_stale = false;
}

void CallNester::unclock(uint32_t frame) {
  if (frame == 0) return;
  for (uint32_t place = placeOf(frame); place != kNone && !open_[place].is_stale;) {
    open_[place].is_stale = true;
    place = open_[place].outer;
  }
}

void CallNester::stay(uint32_t frame, uint64_t at) {
  frame = frames_.callOf(frame);
  popStale();
  // After a LEAVE, `frame` is the parent of the call that ended, which need not be its caller.
  const bool may_be_deeper = frames_[open_[measuredDepth() - 1].frame].recursion != kNone;
  moveTo(frame, now_, may_be_deeper ? measuredDepth() : 0);
  if (tick_ns_ > 0 && (at - now_) / 2 > tick_ns_) stall({now_, at});
  now_ = at;
}

// A fiber's call is known to be measured only when it ends, so owners are found last.
void CallNester::finish() {
  std::vector<NodeId> owners(thread_.calls.size());
  std::vector<NodeId> by_depth;
  for (size_t i = 0; i < owners.size(); ++i) {
    const TracedCall& call = thread_.calls[i];
    by_depth.resize(call.depth);
    by_depth.push_back(owners[i] = call.measured ? call.stack : by_depth.back());
  }
  for (size_t i = 0; i < sampled_calls_.size(); ++i) {
    thread_.samples[i].owner = owners[sampled_calls_[i]];
  }

  // A call of no length can still hold one whose ends were seen.
  std::vector<TracedCall>& calls = thread_.calls;
  uint32_t next_depth = 0;
  auto kept = calls.rbegin();
  for (const TracedCall& call : std::views::reverse(calls)) {
    if (call.time.ns() == 0 && !call.begin_seen && next_depth <= call.depth) continue;
    next_depth = call.depth;
    *kept++ = call;
  }
  calls.erase(calls.begin(), kept.base());
}

}  // namespace pathprof
