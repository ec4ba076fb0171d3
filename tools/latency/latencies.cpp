#include "tools/latency/latencies.h"

#include <algorithm>
#include <map>
#include <tuple>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "tools/base/text.h"

namespace pathprof {
namespace {

using Miss = proto::ClockGlob::Miss;

FunctionId chosenFunction(const Profile& profile, const RecordedLatency& copy) {
  const Unit& unit = profile.units[copy.module];
  return unit.functions
      [unit.description->bodies(copy.figures.body()).slots(copy.figures.slot()).function()];
}

std::string explain(Miss::Reason reason) {
  switch (reason) {
    case Miss::INLINED:
      return "Inlined with no frame, or unused (__attribute__((noinline)) keeps a frame)";
    case Miss::PARTLY_INLINED:
      return "Inlined with no frame into some callers, whose calls of it are missing "
             "(__attribute__((noinline)) keeps a frame)";
    case Miss::SKIPPED:
      return "Not instrumented";
    case Miss::COROUTINE:
      return "A coroutine, whose calls have no one frame";
    default:
      return "For a reason that this release does not know";
  }
}

std::string describeMisses(const proto::ClockGlob& glob) {
  constexpr size_t kMostNames = 4;
  std::map<Miss::Reason, std::vector<std::string>> names_by_reason;
  for (const Miss& miss : glob.misses()) {
    names_by_reason[miss.reason()].push_back(printable(miss.name()));
  }
  std::string text;
  for (auto& [reason, names] : names_by_reason) {
    const bool has_more = names.size() > kMostNames;
    names.resize(std::min(names.size(), kMostNames));
    absl::StrAppend(&text, " ", explain(reason), ": ", absl::StrJoin(names, ", "),
                    has_more ? " and others." : ".");
  }
  return text;
}

}  // namespace

std::vector<FunctionLatency> latenciesOf(const Profile& profile) {
  if (profile.span) return {};  // A histogram does not say when its calls were made.
  std::map<FunctionId, FunctionLatency> by_function;
  for (const RecordedLatency& copy : profile.recording->latencies) {
    FunctionLatency& latency = by_function[chosenFunction(profile, copy)];
    latency.histogram.add(copy.figures);
    latency.copies.push_back(&copy);
    for (const proto::Latency::Call& call : copy.figures.slowest()) {
      latency.slowest.push_back({call.start_unix_ns(),
                                 call.work().ns(),
                                 call.pid(),
                                 call.process_id(),
                                 call.tid(),
                                 toUtf8(withoutCutCharacter(call.thread_name())),
                                 profile.stack_of_frame[call.frame()],
                                 {&copy, &call.work()}});
    }
  }
  std::vector<FunctionLatency> latencies;
  for (auto& [id, latency] : by_function) {
    if (latency.histogram.calls() == 0) continue;
    latency.function = id;
    std::ranges::sort(latency.slowest, {}, [](const SlowCall& call) {
      return std::tuple(~call.ns, call.start_unix_ns, call.process_id, call.tid);
    });
    latencies.push_back(std::move(latency));
  }
  std::ranges::sort(latencies, {}, [](const FunctionLatency& latency) {
    return std::pair(~latency.histogram.totalNs(), latency.function);
  });
  return latencies;
}

std::vector<std::string> latencyNotes(const Profile& profile) {
  std::vector<std::string> sentences;
  for (const proto::ClockGlob& glob : profile.recording->clock_globs) {
    if (glob.matched() && glob.misses().empty()) continue;
    const char* fault = glob.matched()          ? "also matches calls that cannot be clocked."
                        : glob.misses().empty() ? "matches no function."
                                                : "matches nothing that can be clocked.";
    sentences.push_back(absl::StrCat(
        "PATHPROF_CLOCK: '", printable(glob.glob()), "' ", fault, describeMisses(glob),
        glob.some_lack_timers() && !glob.matched()
            ? " Some units have no timers: compile them with PATHPROF_MODE=all or time."
            : ""));
  }
  if (profile.is_partial && !profile.recording->latencies.empty()) {
    sentences.emplace_back(
        "Latencies are of all threads and stacks, and not only the chosen ones.");
  }
  return sentences;
}

std::string explainNoLatencies(const Profile& profile) {
  const std::vector<proto::ClockGlob>& globs = profile.recording->clock_globs;
  if (globs.empty()) {
    return absl::StrCat(
        "latencies. ",
        profile.summary.has_times ? "Run" : "Compile with PATHPROF_MODE=all or time. Run",
        " the program with PATHPROF_CLOCK=NAME, where NAME is a function or a glob");
  }
  std::string text = "latencies. " + absl::StrJoin(latencyNotes(profile), " ");
  if (std::ranges::any_of(globs, &proto::ClockGlob::matched)) {
    return text + (text.ends_with(' ') ? "" : " ") +
           "No call of a function that PATHPROF_CLOCK chose came to its end";
  }
  text.pop_back();
  return text;
}

}  // namespace pathprof
