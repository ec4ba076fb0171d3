#include "tools/timeline/timeline.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <tuple>

#include <absl/container/flat_hash_set.h>
#include <absl/strings/str_cat.h>

#include "tools/base/text.h"
#include "tools/sum/recording.h"
#include "tools/sum/trace_set.h"
#include "tools/timeline/call_nester.h"

namespace pathprof {
namespace {

using proto::Trace;

// A call that was open when the trace began either ends in it, or is still open at its end.
CallNester::OpenCalls callsOpenAtStart(const Trace& trace) {
  CallNester::OpenCalls open;
  absl::flat_hash_set<uint32_t> settled;
  for (int i = 0; i < trace.kinds_size() && trace.kinds(i) != Trace::END; ++i) {
    const Trace::Kind kind = trace.kinds(i);
    const bool is_clocked = kind == Trace::LEAVE || kind == Trace::OWN_SAMPLE;
    const bool is_not_open =
        kind == Trace::ENTER || kind == Trace::SAMPLE || kind == Trace::CLOCKED;
    if ((is_clocked || is_not_open) && settled.insert(trace.event_frames(i)).second && is_clocked) {
      open[trace.event_frames(i)] = 0;
    }
  }
  for (int i = 0; i < trace.open_frames_size(); ++i) {
    const uint64_t began = trace.open_unix_ns(i);
    if (began <= trace.start_unix_ns()) open[trace.open_frames(i)] = trace.start_unix_ns() - began;
  }
  return open;
}

// Adds one thread's traces, in order. Those that follow one another are joined, so a dump cuts no
// call in two.
class TraceReader {
 public:
  TraceReader(const Profile& profile, const TraceFrames& frames, uint64_t origin_unix_ns,
              ThreadTimeline& thread)
      : stacks_(profile.stack_of_frame),
        origin_unix_ns_(origin_unix_ns),
        thread_(thread),
        nester_(frames, thread) {}

  void add(const Trace& trace) {
    const TimeSpan span{trace.start_unix_ns() - origin_unix_ns_,
                        trace.end_unix_ns() - origin_unix_ns_};
    if (last_ == nullptr || span.begin != end_ || trace.dropped() > 0) resume(trace, span.begin);
    uint64_t at = span.begin;
    for (int i = 0, waits = 0; i < trace.kinds_size(); ++i) {
      at += trace.gaps_ns(i);
      if (!nester_.isFollowing()) nester_.start(start_ = at, trace.tick_ns(), {});
      if (trace.kinds(i) == Trace::LOCK_WAIT) {
        thread_.lock_waits.push_back({endingAt(at, trace.amounts(i)), &trace.waits(waits++)});
      } else {
        addEvent(trace.kinds(i), trace.event_frames(i), at, trace.amounts(i));
      }
    }
    if (nester_.isFollowing()) {
      nester_.stay(trace.last_frame(), span.end);
      addEvent(Trace::BLOCKED, trace.last_frame(), span.end, trace.last_off_cpu_ns());
    }
    last_ = &trace;
    end_ = span.end;
  }

  void finish() {
    stop();
    nester_.finish();
  }

 private:
  TimeSpan endingAt(uint64_t at, uint64_t ns) const {
    return {std::max(start_, excess(at, ns)), at};
  }

  void stop() {
    if (!nester_.isFollowing()) return;
    nester_.stop(end_);
    if (!last_->has_open_wait()) return;
    const proto::LockWaits::Wait& wait = last_->open_wait();
    thread_.lock_waits.push_back({endingAt(end_, wait.ns()), &wait, /*ended=*/false});
  }

  void resume(const Trace& trace, uint64_t at) {
    stop();
    if (trace.dropped() > 0) {
      const uint64_t process_start = excess(trace.process_start_unix_ns(), origin_unix_ns_);
      thread_.lost.push_back({std::min(last_ != nullptr ? end_ : process_start, at), at});
    }
    nester_.start(start_ = at, trace.tick_ns(), callsOpenAtStart(trace));
    thread_.calls.back().begin_seen = trace.sequence() == 0 && trace.dropped() == 0;
  }

  void addEvent(Trace::Kind kind, uint32_t frame, uint64_t at, uint64_t amount) {
    switch (kind) {
      case Trace::ENTER:
        return nester_.enter(frame, at);
      case Trace::LEAVE:
        return nester_.leave(frame, at);
      case Trace::SAMPLE:
      case Trace::OWN_SAMPLE:
        return nester_.sample(frame, at, amount, kind == Trace::OWN_SAMPLE);
      case Trace::CLOCKED:
        return nester_.clock(frame, at);
      case Trace::UNCLOCKED:
        return nester_.unclock(frame);
      case Trace::END:
        return nester_.stop(at);
      default:
        if (amount == 0) return;
        thread_.waits.push_back({{endingAt(at, amount), stacks_[frame]}, kind == Trace::PREEMPTED});
    }
  }

  const std::vector<NodeId>& stacks_;
  uint64_t origin_unix_ns_;
  ThreadTimeline& thread_;
  CallNester nester_;
  const Trace* last_ = nullptr;
  uint64_t start_ = 0;  // Since when the thread has been followed,
  uint64_t end_ = 0;    // and the end of `last_`.
};

// A wait is reported when it is noticed, so several can claim one moment. The earlier give way.
void separateWaits(ThreadTimeline& thread) {
  const uint64_t start = thread.calls.empty() ? 0 : thread.calls.front().time.begin;
  uint64_t next = UINT64_MAX;
  for (TracedWait& wait : std::views::reverse(thread.waits)) {
    const uint64_t end = std::min(wait.time.end, next);
    next = std::max(start, excess(end, wait.time.ns()));
    wait.time = {next, end};
  }
  std::erase_if(thread.waits, [](const TracedWait& wait) { return wait.time.ns() == 0; });
  next = UINT64_MAX;
  for (TracedLockWait& wait : std::views::reverse(thread.lock_waits)) {
    wait.time = wait.time.within({0, next});
    next = wait.time.begin;
  }
  std::erase_if(thread.lock_waits, [](const TracedLockWait& wait) { return wait.time.ns() == 0; });
}

using TraceSeries = std::vector<const Trace*>;

bool isSameTrace(const Trace& a, const Trace& b) {
  return a.start_unix_ns() == b.start_unix_ns() && a.end_unix_ns() == b.end_unix_ns() &&
         std::ranges::equal(a.gaps_ns(), b.gaps_ns());
}

// Puts together the traces of each thread. Those with no id can run side by side, so each goes on
// from the one that ended last before it.
std::vector<TraceSeries> seriesOf(const std::vector<Trace>& traces) {
  std::vector<TraceSeries> all;
  std::multimap<uint64_t, size_t> by_end;  // The series of the present id.
  for (size_t i = 0; i < traces.size(); ++i) {
    const Trace& trace = traces[i];
    if (i == 0 || traces[i - 1].process_id() != trace.process_id() ||
        traces[i - 1].tid() != trace.tid()) {
      by_end.clear();
    } else if (isSameTrace(traces[i - 1], trace)) {
      continue;
    }
    const auto later = by_end.upper_bound(trace.start_unix_ns());
    const size_t series =
        later == by_end.begin() ? all.size() : by_end.extract(std::prev(later)).mapped();
    if (series == all.size()) all.emplace_back();
    all[series].push_back(&trace);
    by_end.emplace(trace.end_unix_ns(), series);
  }
  return all;
}

void sortThreads(const Recording& recording, std::vector<ThreadTimeline>& threads) {
  std::map<uint64_t, uint64_t> starts;
  for (const Trace& trace : recording.traces) {
    starts[trace.process_id()] = trace.process_start_unix_ns();
  }
  std::ranges::sort(threads, {}, [&](const ThreadTimeline& thread) {
    return std::tuple(starts[thread.process_id], thread.pid, thread.process_id, !thread.main,
                      thread.tid == 0, thread.tid,
                      thread.calls.empty() ? 0 : thread.calls[0].time.begin);
  });
}

template <typename Item>
void cropAll(std::vector<Item>& items, TimeSpan span) {
  std::erase_if(items, [&](const Item& item) {
    return item.time.within(span).ns() == 0 && !span.holds(item.time.begin);
  });
  for (Item& item : items) item.time = item.time.within(span);
}

void cropThread(ThreadTimeline& thread, TimeSpan span) {
  for (TracedCall& call : thread.calls) {
    call.earlier_ns += call.measured ? excess(span.begin, call.time.begin) : 0;
    call.begin_seen &= call.time.begin >= span.begin;
    call.end_seen &= call.time.end <= span.end;
  }
  // A call of no length can lie at the very end of one that is left out.
  uint32_t deepest = 0;
  std::erase_if(thread.calls, [&](const TracedCall& call) {
    if (call.depth > deepest) return true;
    const bool is_kept = call.time.within(span).ns() > 0 || span.holds(call.time.begin);
    deepest = call.depth + (is_kept ? 1 : 0);
    return !is_kept;
  });
  cropAll(thread.calls, span);
  cropAll(thread.stalls, span);
  cropAll(thread.waits, span);
  cropAll(thread.lock_waits, span);
  // A sample is of the time just before it.
  std::erase_if(thread.samples, [&](const TracedSample& sample) {
    return sample.at <= span.begin || sample.at > span.end;
  });
  for (TimeSpan& lost : thread.lost) lost = lost.within(span);
  std::erase_if(thread.lost, [](TimeSpan lost) { return lost.ns() == 0; });
}

}  // namespace

bool hasTrace(const Profile& profile) { return !profile.recording->traces.empty(); }

absl::Status requireTrace(const Profile& profile, std::string_view user) {
  if (hasTrace(profile)) return absl::OkStatus();
  return absl::FailedPreconditionError(absl::StrCat(
      "cannot use ", std::string(user), ": the profile has no trace. ",
      profile.summary.has_times ? "Run" : "Compile with PATHPROF_MODE=all or time, and run",
      " the program with PATHPROF_TRACE=1"));
}

Timeline buildTimeline(const Profile& profile) {
  const TraceFrames frames(profile);
  Timeline timeline{originOfTraces(profile.recording->traces), {UINT64_MAX, 0}, {}};
  for (const TraceSeries& series : seriesOf(profile.recording->traces)) {
    const Trace& last = *series.back();
    ThreadTimeline& thread = timeline.threads.emplace_back();
    thread.process_id = last.process_id();
    thread.pid = last.pid();
    thread.tid = last.tid();
    thread.name = toUtf8(withoutCutCharacter(last.thread_name()));
    thread.main = last.main();
    TimeSpan& extent = timeline.extent;
    extent = {std::min(extent.begin, series.front()->start_unix_ns() - timeline.origin_unix_ns),
              std::max(extent.end, last.end_unix_ns() - timeline.origin_unix_ns)};
    TraceReader reader(profile, frames, timeline.origin_unix_ns, thread);
    for (const Trace* trace : series) reader.add(*trace);
    reader.finish();
    separateWaits(thread);
  }
  sortThreads(*profile.recording, timeline.threads);
  return timeline;
}

Timeline chosenTimeline(const Profile& profile) {
  Timeline timeline = buildTimeline(profile);
  if (profile.span) cropTimeline(timeline, {profile.span->begin_ns, profile.span->end_ns});
  std::erase_if(timeline.threads, [&](const ThreadTimeline& thread) {
    return !isChosenThread(profile, thread.name, thread.tid);
  });
  return timeline;
}

bool isChosenThread(const Profile& profile, std::string_view name, uint32_t tid) {
  const auto chooses_threads = [](const ShapeStep& step) {
    return step.kind == ShapeStep::Kind::kThread || step.kind == ShapeStep::Kind::kSkipThread;
  };
  return std::ranges::none_of(profile.shape, chooses_threads) ||
         std::ranges::any_of(profile.threads, [&](const ThreadProfile& thread) {
           return thread.name == name && (thread.tid == tid || thread.tid == 0 || tid == 0);
         });
}

absl::StatusOr<TimeSpan> chooseSpan(const Timeline& timeline, const SpanRequest& request) {
  const auto place = [&](Moment moment) {
    return moment.before_end ? excess(timeline.extent.end, moment.ns) : moment.ns;
  };
  const TimeSpan asked{request.from ? place(*request.from) : 0,
                       request.to ? place(*request.to) : UINT64_MAX};
  if (request.from && request.to && asked.ns() == 0) {
    return absl::InvalidArgumentError("--from must come before --to");
  }
  const TimeSpan span = asked.within(timeline.extent);
  const auto ran_in_span = [&](const ThreadTimeline& thread) {
    return std::ranges::any_of(
        thread.calls, [&](const TracedCall& call) { return call.time.within(span).ns() > 0; });
  };
  if (std::ranges::any_of(timeline.threads, ran_in_span)) return span;
  const std::string loss = describeLoss(timeline, asked);
  return absl::OutOfRangeError(absl::StrCat(
      "nothing was traced in that span. The trace runs from ", describeSpan(timeline.extent),
      span.ns() > 0 ? ", with gaps" : "", loss.empty() ? "" : ". ", loss));
}

void cropTimeline(Timeline& timeline, TimeSpan span) {
  timeline.extent = timeline.extent.within(span);
  for (ThreadTimeline& thread : timeline.threads) cropThread(thread, span);
  std::erase_if(timeline.threads, [](const ThreadTimeline& thread) {
    return thread.calls.empty() && thread.lost.empty();
  });
}

std::string describeLoss(const Timeline& timeline, TimeSpan span) {
  size_t threads = 0;
  uint64_t until = 0;
  for (const ThreadTimeline& thread : timeline.threads) {
    const auto in_span = [&](TimeSpan lost) { return lost.within(span).ns() > 0; };
    threads += std::ranges::any_of(thread.lost, in_span) ? 1 : 0;
    for (const TimeSpan lost : thread.lost) until = std::max(until, in_span(lost) ? lost.end : 0);
  }
  if (threads == 0) return "";
  return absl::StrCat("The ring of ", counted(threads, "thread"),
                      " filled up and overwrote its oldest events, so some of ",
                      describeSpan({span.begin, until}),
                      " is missing. A greater PATHPROF_TRACE_KB keeps more.");
}

}  // namespace pathprof
