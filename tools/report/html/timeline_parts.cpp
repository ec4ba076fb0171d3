// Each list of a thread is a table of columns, in which a time is the `gap` since the row before.
// Small numbers are what keeps a million events to a few megabytes.
#include "tools/report/html/timeline_parts.h"

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

#include <absl/strings/str_cat.h>

#include "tools/base/text.h"
#include "tools/latency/latencies.h"
#include "tools/shape/system_frames.h"
#include "tools/timeline/locks.h"
#include "tools/timeline/timeline.h"

namespace pathprof {
namespace {

using LockWait = proto::LockWaits::Wait;

constexpr size_t kMostTimelineCalls = 2'000'000;
constexpr size_t kMostSlowCalls = 50;
constexpr size_t kMostHolderFrames = 8;

// Keeps the latest part of a timeline that has too many calls. Returns whether it had.
bool keepLatest(Timeline& timeline) {
  std::vector<uint64_t> ends;
  for (const ThreadTimeline& thread : timeline.threads) {
    for (const TracedCall& call : thread.calls) ends.push_back(call.time.end);
  }
  if (ends.size() <= kMostTimelineCalls) return false;
  std::ranges::nth_element(ends, ends.end() - kMostTimelineCalls);
  cropTimeline(timeline, {ends.end()[-ptrdiff_t{kMostTimelineCalls}], timeline.extent.end});
  return true;
}

// A profile can hold runs that are days apart. This gives the last stretch with no pause in it that
// is longer than all that follows.
TimeSpan latestActivity(const Timeline& timeline) {
  std::vector<TimeSpan> lives;
  for (const ThreadTimeline& thread : timeline.threads) {
    for (const TracedCall& call : thread.calls) {
      if (call.depth == 0) lives.push_back(call.time);
    }
  }
  std::ranges::sort(lives, std::greater(), &TimeSpan::end);
  TimeSpan latest = lives.empty() ? timeline.extent : lives.front();
  for (const TimeSpan life : lives) {
    if (excess(latest.begin, life.end) > latest.ns()) break;
    latest.begin = std::min(latest.begin, life.begin);
  }
  return latest;
}

// "PID.TID". A process keeps its ids when it runs another program, so a repeat gets a number too.
std::vector<std::string> rowKeys(const Timeline& timeline) {
  std::vector<std::string> keys;
  std::map<std::string, size_t> uses;
  for (const ThreadTimeline& thread : timeline.threads) {
    std::string& key = keys.emplace_back(absl::StrCat(thread.pid, ".", thread.tid));
    if (const size_t use = ++uses[key]; use > 1) absl::StrAppend(&key, ".", use);
  }
  return keys;
}

class TimelineWriter {
 public:
  TimelineWriter(const Profile& profile, bool show_system, JsonWriter& json)
      : profile_(profile),
        show_system_(show_system),
        json_(json),
        timeline_(chosenTimeline(profile)) {}

  void write() {
    std::vector<std::string> notes;
    if (keepLatest(timeline_)) {
      notes.push_back(absl::StrCat("The page has the last ", withCommas(kMostTimelineCalls),
                                   " calls of the trace. --from and --to choose others."));
    }
    if (std::string loss = describeLoss(timeline_, {0, UINT64_MAX}); !loss.empty()) {
      notes.push_back(std::move(loss));
    }
    const auto is_for_frames = [](const ShapeStep& step) { return !step.matches.empty(); };
    if (std::ranges::any_of(profile_.shape, is_for_frames)) {
      notes.emplace_back("The timeline has every call, whatever --focus, --ignore and --hide say.");
    }
    keys_ = rowKeys(timeline_);
    const TimeSpan latest = latestActivity(timeline_);
    const auto ended_earlier = [&](const ThreadTimeline& thread) {
      return !thread.calls.empty() && thread.calls.front().time.end < latest.begin;
    };
    if (std::ranges::any_of(timeline_.threads, ended_earlier)) {
      notes.emplace_back("The trace has long pauses, and opens after the last. Fit shows it all.");
    }
    json_.values("notes", notes);
    json_.values("extent", std::array{timeline_.extent.begin, timeline_.extent.end});
    json_.values("firstSight", std::array{latest.begin, latest.end});
    writeStacks();
    json_.objects("threads", timeline_.threads, [&](const auto& thread) { writeThread(thread); });
    json_.objects("lockWaits", lock_waits_, [&](const auto& each) { writeLockWait(each); });
    writeSlowCalls();
  }

 private:
  // All that is said of a wait for a lock, but for its time.
  struct LockStory {
    const ThreadTimeline* thread = nullptr;
    const TracedLockWait* example = nullptr;
  };

  template <typename Rows, typename Cell>
  void column(const char* name, const Rows& rows, Cell cell) {
    json_.array(name, [&] {
      for (const auto& row : rows) json_.value(std::invoke(cell, row));
    });
  }

  template <typename Rows>
  void timeColumns(const Rows& rows) {
    uint64_t last = 0;
    column("gap", rows,
           [&](const auto& row) { return row.time.begin - std::exchange(last, row.time.begin); });
    column("ns", rows, [](const auto& row) { return row.time.ns(); });
  }

  // The root is named by the number after the last function's.
  void writeStacks() {
    const std::vector<Node>& nodes = profile_.stacks.nodes;
    const auto is_system = [&](const Node& node) {
      return !show_system_ && node.function != kNone && isSystem(profile_, node.function);
    };
    json_.object("stacks", [&] {
      column("parent", nodes, [](const Node& node) { return static_cast<int32_t>(node.parent); });
      column("name", nodes, [&](const Node& node) {
        return node.function == kNone ? profile_.functions.size() : node.function;
      });
      column("kind", nodes, &Node::kind);
      column("folded", nodes, [&](const Node& node) {
        return int{is_system(node) && node.kind != FrameKind::kLibrary &&
                   is_system(nodes[node.parent])};
      });
    });
  }

  void writeCalls(const std::vector<TracedCall>& calls) {
    json_.object("calls", [&] {
      timeColumns(calls);
      column("depth", calls, &TracedCall::depth);
      column("stack", calls, &TracedCall::stack);
      column("flags", calls, [](const TracedCall& call) {
        return (call.measured ? 1 : 0) + (call.begin_seen ? 2 : 0) + (call.end_seen ? 4 : 0);
      });
    });
    json_.array("earlier", [&] {
      for (size_t row = 0; row < calls.size(); ++row) {
        if (calls[row].earlier_ns == 0) continue;
        json_.array([&] { json_.value(row), json_.value(calls[row].earlier_ns); });
      }
    });
  }

  const std::string& keyOf(const ThreadTimeline& thread) const {
    return keys_[&thread - timeline_.threads.data()];
  }

  std::string titleOf(const ThreadTimeline& thread) const {
    std::string title = threadTitle(thread.name, thread.tid);
    const bool is_only_process =
        timeline_.threads.front().process_id == timeline_.threads.back().process_id;
    if (is_only_process) return title;
    return thread.main ? title + ", a process" : absl::StrCat(title, " of process ", thread.pid);
  }

  void writeThread(const ThreadTimeline& thread) {
    json_.field("key", keyOf(thread));
    json_.field("title", titleOf(thread));
    json_.array("lost", [&] {
      for (const TimeSpan lost : thread.lost) {
        json_.array([&] { json_.value(lost.begin), json_.value(lost.end); });
      }
    });
    writeCalls(thread.calls);
    json_.object("samples", [&] {
      uint64_t last = 0;
      column("gap", thread.samples, [&](const TracedSample& sample) {
        return sample.at - std::exchange(last, sample.at);
      });
      column("stack", thread.samples, &TracedSample::stack);
      column("owner", thread.samples, &TracedSample::owner);
    });
    json_.object("stalls", [&] {
      timeColumns(thread.stalls);
      column("stack", thread.stalls, &TracedStretch::stack);
    });
    json_.object("waits", [&] {
      timeColumns(thread.waits);
      column("stack", thread.waits, &TracedWait::stack);
      column("preempted", thread.waits, [](const TracedWait& wait) { return int{wait.preempted}; });
    });
    json_.object("locks", [&] {
      timeColumns(thread.lock_waits);
      column("stack", thread.lock_waits, [&](const TracedLockWait& each) {
        return profile_.stack_of_frame[each.wait->frame()];
      });
      column("about", thread.lock_waits,
             [&](const TracedLockWait& each) { return storyOf(thread, each); });
    });
  }

  size_t storyOf(const ThreadTimeline& thread, const TracedLockWait& each) {
    const LockWait& wait = *each.wait;
    const auto [entry, is_new] =
        story_ids_.try_emplace({thread.process_id, wait.lock().address(), wait.kind(),
                                wait.has_releaser_frame() ? wait.releaser_frame() : kNone,
                                wait.releaser_tid(), each.ended},
                               lock_waits_.size());
    if (is_new) lock_waits_.push_back({&thread, &each});
    return entry->second;
  }

  const ThreadTimeline* findThread(uint64_t process_id, uint32_t tid) const {
    const auto found = std::ranges::find_if(timeline_.threads, [&](const ThreadTimeline& thread) {
      return thread.process_id == process_id && thread.tid == tid;
    });
    return found == timeline_.threads.end() ? nullptr : &*found;
  }

  std::string placeOf(SourceLine at) const {
    if (!at.known()) return "";
    const std::string& path = profile_.files[at.file].path;
    return absl::StrCat(path.substr(path.rfind('/') + 1), ":", at.line);
  }

  void writeLockWait(const LockStory& story) {
    const LockWait& wait = *story.example->wait;
    json_.field("lock", lockName(wait.lock()));
    json_.field("verb", wait.kind() == LockWait::MUTEX  ? "take"
                        : wait.kind() == LockWait::READ ? "read"
                                                        : "write");
    json_.field("ended", story.example->ended);
    if (!wait.has_releaser_frame()) return;
    json_.field("holder", threadTitle(wait.releaser_name(), wait.releaser_tid()));
    if (const ThreadTimeline* holder = findThread(story.thread->process_id, wait.releaser_tid())) {
      json_.field("holderRow", keyOf(*holder));
    }
    std::vector<StackLine> stack = callersOf(profile_, wait.releaser_frame());
    stack.resize(std::min(stack.size(), kMostHolderFrames));
    json_.array("holderStack", [&] {
      for (const StackLine& line : stack) {
        json_.array([&] { json_.value(line.function), json_.value(placeOf(line.at)); });
      }
    });
  }

  // The slowest of each function in turn, so that no function crowds out the others.
  void writeSlowCalls() {
    const std::vector<FunctionLatency> latencies = latenciesOf(profile_);
    std::vector<std::tuple<size_t, FunctionId, const SlowCall*>> calls;
    for (const FunctionLatency& latency : latencies) {
      for (size_t rank = 0; rank < latency.slowest.size(); ++rank) {
        calls.emplace_back(rank, latency.function, &latency.slowest[rank]);
      }
    }
    std::ranges::sort(calls);
    calls.resize(std::min(calls.size(), kMostSlowCalls));
    std::ranges::sort(calls, std::greater(),
                      [](const auto& each) { return std::get<2>(each)->ns; });
    json_.objects("slowCalls", calls, [&](const auto& each) {
      const SlowCall& call = *std::get<2>(each);
      json_.field("function", std::get<1>(each));
      json_.field("ns", call.ns);
      json_.field("thread", threadTitle(call.thread_name, call.tid));
      writeLinkTo(call);
    });
  }

  // The trace may have only a part of the call, and counts the setting up of its frame.
  void writeLinkTo(const SlowCall& call) {
    const uint64_t begin = excess(call.start_unix_ns, timeline_.origin_unix_ns);
    const TimeSpan time{begin, saturatingAdd(begin, call.ns)};
    const FunctionId function = profile_.stacks.nodes[call.stack].function;
    const ThreadTimeline* row = nullptr;
    TimeSpan likest;
    double likeness = 0;
    for (const ThreadTimeline& thread : timeline_.threads) {
      if (thread.process_id != call.process_id || (thread.tid != call.tid && thread.tid != 0))
        continue;
      for (const TracedCall& each : thread.calls) {
        if (each.time.begin > time.end) break;
        const double shared =
            fraction(each.time.within(time).ns(), std::max(each.time.ns(), time.ns()));
        if (shared <= likeness || profile_.stacks.nodes[each.stack].function != function) continue;
        std::tie(row, likest, likeness) = std::tuple(&thread, each.time, shared);
      }
    }
    if (row == nullptr) return;
    json_.field("row", keyOf(*row));
    json_.values("span", std::array{likest.begin, likest.end});
  }

  const Profile& profile_;
  bool show_system_;
  JsonWriter& json_;
  Timeline timeline_;
  std::vector<std::string> keys_;
  std::vector<LockStory> lock_waits_;
  std::map<std::tuple<uint64_t, uint64_t, int, uint32_t, uint32_t, bool>, size_t> story_ids_;
};

}  // namespace

bool addTimelinePart(const Profile& profile, bool show_system, PageWriter& page) {
  if (!hasTrace(profile)) return false;
  page.writePart("timeline", [&](JsonWriter& json) {
    json.object([&] { TimelineWriter(profile, show_system, json).write(); });
  });
  return true;
}

}  // namespace pathprof
