// Turns a thread's events into calls that nest.
//
// The events do not pair up. A ring drops the first of them, a dump or a crash comes in the middle
// of a call, and short frames have none. But each event names a whole stack, so it shows which
// calls must have begun or ended since the one before:
//
//     LEAVE  main > serve > read       main, serve and read began before the trace
//     SAMPLE main > serve > parse      parse is short, and was running a moment ago
//     ENTER  main > serve > write      parse has ended
//
// A call is given only the time for which it is known to have run, and says which of its ends were
// seen. Folded recursion makes an event's stack too short, so there the order of events decides.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "tools/timeline/timeline.h"

namespace pathprof {

// Recording::frames, and how they stand to each other.
class TraceFrames {
 public:
  struct Frame {
    uint32_t parent = 0;  // The nearest ancestor that is a call.
    NodeId stack = 0;
    bool is_call = true;  // Otherwise it is part of its parent, as a coroutine's continuation is.

    // If it is within a recursion, and so may stand for deeper calls: that recursion's first frame.
    uint32_t recursion = kNone;
    bool recursive = false;  // Its function is among its ancestors.
  };

  explicit TraceFrames(const Profile& profile);

  const Frame& operator[](uint32_t frame) const { return frames_[frame]; }
  uint32_t callOf(uint32_t frame) const { return frames_[frame].is_call ? frame : parentOf(frame); }
  uint32_t parentOf(uint32_t frame) const { return frames_[frame].parent; }

 private:
  std::vector<Frame> frames_;
};

// Fills in a thread's calls, samples and stalls. Times must not go back.
class CallNester {
 public:
  CallNester(const TraceFrames& frames, ThreadTimeline& thread)
      : frames_(frames), thread_(thread) {}

  // Frames that have a clocked call open, and how long each is known to have run.
  using OpenCalls = absl::flat_hash_map<uint32_t, uint64_t>;

  bool isFollowing() const { return !open_.empty(); }
  uint64_t now() const { return now_; }

  // Between these the thread is followed with no gap. The other calls must come between them.
  void start(uint64_t at, uint64_t tick_ns, OpenCalls already_open);
  void stop(uint64_t at);

  // As the kinds of proto::Trace.
  void enter(uint32_t frame, uint64_t at);
  void leave(uint32_t frame, uint64_t at);
  void sample(uint32_t frame, uint64_t at, uint64_t stalled_ns, bool is_clocked);
  void clock(uint32_t frame, uint64_t at);
  void unclock(uint32_t frame);

  // At the end of a trace: the thread has been in `frame` since its last event.
  void stay(uint32_t frame, uint64_t at);

  // Must come last.
  void finish();

 private:
  struct Open {
    uint32_t frame = 0;
    uint32_t call = 0;
    uint32_t outer = kNone;  // The place in `open_` of the next call of this frame.
    bool is_stale = false;   // It will have no LEAVE, and ends as soon as it is innermost.
  };

  TracedCall& callAt(size_t place) { return thread_.calls[open_[place].call]; }
  TracedCall& innermost() { return thread_.calls[open_.back().call]; }
  uint32_t placeOf(uint32_t frame) const;

  void push(uint32_t frame, uint64_t begin);
  void popTo(size_t size);
  void popStale();
  size_t measuredDepth();
  size_t depthKeptBy(uint32_t frame);
  void moveTo(uint32_t frame, uint64_t begin, size_t kept_depth = 0);
  void beginAnew(size_t place, uint64_t at);
  void stall(TimeSpan time);

  const TraceFrames& frames_;
  ThreadTimeline& thread_;
  std::vector<Open> open_;
  absl::flat_hash_map<uint32_t, uint32_t> places_;  // Of each frame's innermost open call.
  std::vector<uint32_t> sampled_calls_;             // For each sample, the innermost call.
  std::vector<uint32_t> unseen_;
  uint64_t now_ = 0;  // When the thread was last known to be in all of `open_`.
  uint64_t tick_ns_ = 0;
  std::optional<OpenCalls> at_start_;  // Until the first event.
};

}  // namespace pathprof
