#include "tools/timeline/span_profile.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include <absl/strings/str_cat.h>

#include "tools/base/text.h"
#include "tools/model/tally.h"
#include "tools/model/tree_builder.h"
#include "tools/timeline/span_times.h"
#include "tools/timeline/timeline.h"

namespace pathprof {
namespace {

constexpr double kNotableUnsampled = 0.05;

// What the whole profile knows of each function, and a span of it cannot.
struct Habits {
  std::vector<bool> has_short_calls;
  std::vector<bool> has_short_callees;
};

Habits habitsOf(const Profile& profile) {
  Habits habits{std::vector<bool>(profile.functions.size()),
                std::vector<bool>(profile.functions.size())};
  const std::vector<Node>& nodes = profile.tree.nodes;
  std::vector<bool> lends(nodes.size());
  for (NodeId id = nodes.size(); id-- > 1;) {
    const Node& node = nodes[id];
    const bool is_short = node.calls.value > node.clocked_calls ||
                          profile.functions[node.function].all_calls.estimated();
    if (is_short) habits.has_short_calls[node.function] = true;
    if (lends[id]) habits.has_short_callees[node.function] = true;
    if (is_short || (lends[id] && node.clocked_calls == 0)) lends[node.parent] = true;
  }
  return habits;
}

CallTree treeOf(const Profile& profile, const SpanTimes& times, const Habits& habits,
                bool has_gaps) {
  const uint64_t tick_ns = profile.summary.tick_ns;
  const uint64_t unseen_ns = tick_ns > 0 ? saturatingMultiply(tick_ns, 2) : UINT64_MAX;
  std::vector<Node> nodes;
  absl::flat_hash_map<NodeId, NodeId> ids;
  for (const auto& [stack, time] : times.stacks) {
    const Node& frame = profile.stacks.nodes[stack];
    ids[stack] = nodes.size();
    Node& node = nodes.emplace_back();
    node.self = time.self;
    if (stack == 0) continue;
    node.parent = ids.at(frame.parent);
    node.function = frame.function;
    node.kind = frame.kind;
    node.recursive = frame.recursive;
    node.site = frame.site;
    node.total.sampled_ns = time.handed_ns;
    node.total.variance = time.handed_variance;

    // A coroutine's frames do not say which of their calls were its first.
    const bool lacks_calls = has_gaps || habits.has_short_calls[frame.function];
    const bool is_counted = frame.kind != FrameKind::kSmallInlined &&
                            frame.kind != FrameKind::kOverflow &&
                            profile.functions[frame.function].resumptions == 0;
    const Certainty certainty = lacks_calls ? Certainty::kLowerBound : Certainty::kExact;
    node.calls = is_counted ? Count{std::max<uint64_t>(time.calls, lacks_calls ? 1 : 0), certainty}
                            : kUnknownCount;
    node.clocked_calls = time.calls;
    node.longest = {time.longest_ns, lacks_calls ? unseen_ns : 0};
  }
  return linkTree(std::move(nodes));
}

// The time for which each process was traced, summed as Summary::elapsed_ns is.
uint64_t elapsedIn(const Timeline& timeline) {
  std::map<uint64_t, TimeSpan> processes;
  for (const ThreadTimeline& thread : timeline.threads) {
    for (const TracedCall& call : thread.calls) {
      if (call.depth > 0) continue;
      TimeSpan& span = processes.try_emplace(thread.process_id, call.time).first->second;
      span = {std::min(span.begin, call.time.begin), std::max(span.end, call.time.end)};
    }
  }
  uint64_t ns = 0;
  for (const auto& [id, span] : processes) addTo(ns, span.ns());
  return ns;
}

std::vector<Note> notesOnSpan(const Timeline& timeline, const std::string& loss,
                              double unsampled_share) {
  std::vector<Note> notes{
      {Note::Topic::kTimes,
       absl::StrCat("From ", describeSpan(timeline.extent),
                    ", calls are those that the trace saw running, "
                    "which leaves out most short ones. Times include the probes' cost.")}};
  if (!loss.empty()) notes.push_back({Note::Topic::kTimes, loss});
  if (unsampled_share >= kNotableUnsampled) {
    notes.push_back({Note::Topic::kTimes,
                     absl::StrCat(formatPercent(unsampled_share),
                                  " of the time is in calls that drew no sample in the span. The "
                                  "time of their short callees counts as their own.")});
  }
  return notes;
}

void forgetCounts(Profile& profile, const Habits& habits) {
  for (FunctionId id = 0; id < profile.functions.size(); ++id) {
    Function& function = profile.functions[id];
    function.variants.clear();
    if (habits.has_short_calls[id]) function.calls.certainty = Certainty::kLowerBound;
    if (function.resumptions > 0) function.calls = kUnknownCount;
  }
}

}  // namespace

absl::Status limitToSpan(Profile& profile, const SpanRequest& request) {
  if (!request.given()) return absl::OkStatus();
  if (absl::Status status = requireTrace(profile, request.from ? "--from" : "--to"); !status.ok()) {
    return status;
  }
  Timeline timeline = buildTimeline(profile);
  const absl::StatusOr<TimeSpan> span = chooseSpan(timeline, request);
  if (!span.ok()) return span.status();
  // The span begins later than was asked for if every ring has overwritten that time.
  const Moment from = request.from.value_or(Moment());
  const uint64_t asked_ns = from.before_end ? excess(timeline.extent.end, from.ns) : from.ns;
  const std::string loss = describeLoss(timeline, {asked_ns, span->end});
  cropTimeline(timeline, *span);

  const Habits habits = habitsOf(profile);
  const bool has_gaps = !describeLoss(timeline, *span).empty();
  std::vector<ThreadProfile> threads;
  double unsampled_ns = 0;
  double wall_ns = 0;
  for (const ThreadTimeline& traced : timeline.threads) {
    if (traced.calls.empty()) continue;
    const SpanTimes times = divideSpan(traced, profile.stacks, habits.has_short_callees);
    ThreadProfile& thread = threads.emplace_back();
    thread.name = traced.name;
    thread.tid = traced.tid;
    thread.main = traced.main;
    if (traced.tid == 0) thread.count = std::ranges::count(traced.calls, 0u, &TracedCall::depth);
    thread.tree = treeOf(profile, times, habits, has_gaps);
    thread.wall_ns = thread.total().wall_ns;
    thread.cpu_ns = thread.total().cpu_ns;
    thread.samples = times.samples;
    unsampled_ns += times.unsampled_ns;
    wall_ns += thread.wall_ns;
  }
  std::ranges::sort(threads, std::greater(), [](const ThreadProfile& thread) {
    return std::tuple(thread.main, thread.cpu_ns, ~thread.tid);
  });
  profile.threads = std::move(threads);
  profile.span = {span->begin, span->end, elapsedIn(timeline),
                  notesOnSpan(timeline, loss, fraction(unsampled_ns, wall_ns))};
  forgetCounts(profile, habits);
  tallyChosenTime(profile);
  return absl::OkStatus();
}

}  // namespace pathprof
