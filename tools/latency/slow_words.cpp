#include "tools/latency/slow_words.h"

#include <algorithm>
#include <cmath>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>
#include <absl/time/time.h>

#include "tools/base/first.h"
#include "tools/base/text.h"
#include "tools/sum/trace_set.h"

namespace pathprof {
namespace {

constexpr size_t kMostCallsOnTheWay = 2;
constexpr size_t kMostPartsOfACall = 3;
constexpr double kLeastShareOffCpu = 0.01;

// "4,096 times", "once" or "0.25 times".
std::string timesText(double times) {
  if (times == 0) return "never";
  if (times == 1) return "once";
  if (times < 0.01) return "under 0.01 times";
  return (times < 9.95 ? absl::StrFormat("%.2g", times) : withCommas(wholeNumber(times + 0.5))) +
         " times";
}

std::string timeText(const PartTime& time) {
  return (time.sampled_ns > 0.05 * time.ns() ? "~" : "") + formatDuration(time.ns());
}

const char* slowOne(bool is_one_call) { return is_one_call ? "that call" : "a slow call"; }

std::string contrast(const std::string& slow, bool is_one_call, double typical_ns,
                     bool is_bound = false) {
  return absl::StrCat(
      slow, " of ", slowOne(is_one_call), ", ",
      typical_ns < 0.5 ? "none" : (is_bound ? "at most " : "") + formatDuration(typical_ns),
      " of a typical one");
}

}  // namespace

std::vector<std::string> SlowWords::cautions(const SlowCalls& slow) {
  const char* const why =
      "A call within another of the function is only in the histogram, as are those past "
      "PATHPROF_TREE_KB.";
  if (slow.calls() == 0) return {absl::StrCat("No call was recorded in detail. ", why)};
  std::vector<std::string> sentences;
  if (slow.missesCalls()) {
    sentences.push_back(absl::StrCat("What follows is of only ", counted(slow.calls(), "call"),
                                     ", a typical one of which took ",
                                     formatDuration(slow.typicalTime().ns()), ". ", why));
  }
  if (slow.tiers().empty()) {
    sentences.emplace_back("None took much longer than a typical one.");
  } else if (!slow.hasDecisions()) {
    sentences.emplace_back("Its decisions were not counted: that needs PATHPROF_MODE=all.");
  }
  return sentences;
}

std::string SlowWords::describeStart(const SlowCall& call) const {
  const Profile& profile = model_.profile;
  const std::vector<proto::Trace>& traces = profile.recording->traces;
  const uint64_t origin_ns =
      traces.empty() ? profile.summary.start_unix_ns : originOfTraces(traces);
  if (call.start_unix_ns >= origin_ns && (!traces.empty() || profile.summary.processes <= 1)) {
    return absl::StrFormat("%.6f s", (call.start_unix_ns - origin_ns) / 1e9);
  }
  return absl::FormatTime("%Y-%m-%d %H:%M:%E6S UTC",
                          absl::FromUnixMicros(call.start_unix_ns / 1000), absl::UTCTimeZone());
}

std::string SlowWords::introduce(const SlowCalls& slow, const Tier& tier) {
  const bool is_first = &tier == slow.tiers().data();
  const std::string from = formatDuration(tier.from_ns);
  const std::string to = formatDuration(tier.to_ns);
  const std::string which = is_first ? "the slowest " : "the next ";
  if (tier.calls == 1)
    return absl::StrCat(which, "call took ", formatDuration(tier.mean.time.ns()));
  const double share = fraction(tier.calls, slow.calls());
  const std::string calls = counted(tier.calls, "call");
  return absl::StrCat(which, share < 0.001 ? calls : formatPercent(share) + " (" + calls + ")",
                      " took ", from, is_first ? " or more" : " to " + to);
}

std::string SlowWords::chain(const std::vector<FunctionId>& functions, size_t most_names) {
  std::vector<std::string> names;
  for (size_t i = 0; i < functions.size(); ++i) {
    if (i == 0 || functions.size() - i < most_names) {
      names.push_back(name_of_(functions[i]));
    } else if (i == 1) {
      names.emplace_back("…");
    }
  }
  return absl::StrJoin(names, " > ");
}

std::string SlowWords::subjectOf(const CallPart& part) {
  const char* own = part.has_callees ? "its own code and lesser callees" : "its own code";
  return (part.waits() ? "waiting in " : "") +
         (part.chain.empty() ? own : name_of_(part.chain.back()));
}

Difference SlowWords::describePart(const CallPart& part, bool is_one_call) {
  using enum Difference::Kind;
  Difference line{
      part.chain.empty() ? kOwnCode : kCallee, subjectOf(part),
      contrast(timeText(part.time), is_one_call, part.typical_ns, part.typical_is_bound)};
  if (part.waits()) line.kind = kWaiting;
  if (part.chain.size() > 1) {
    line.remarks.push_back("through " +
                           chain({part.chain.begin(), part.chain.end() - 1}, kMostCallsOnTheWay));
  }
  if (!part.waits() && part.time.waiting_ns > 0.1 * part.time.ns()) {
    line.remarks.push_back(absl::StrCat("in ", slowOne(is_one_call), ", ",
                                        formatDuration(part.time.waiting_ns),
                                        " of that is waiting"));
  }
  if (part.lock && (!part.lock->lock.empty() || part.lock->releaser != kNone)) {
    line.remarks.push_back(absl::StrCat(
        "most of the waiting there was for ", part.lock->lock.empty() ? "a lock" : part.lock->lock,
        part.lock->releaser != kNone ? ", until " + name_of_(part.lock->releaser) + " released it"
                                     : ""));
  }
  return line;
}

Difference SlowWords::describeOutcome(const OutcomeRates& rates, bool is_one_call) {
  const DecisionId decision = model_.decisions.outcome(rates.outcome).decision;
  std::string text = model_.wording.answer(rates.outcome);
  if (rates.once_per_call) {
    absl::StrAppend(&text, " in ",
                    is_one_call ? "that call" : formatPercent(rates.here) + " of them", ", and in ",
                    formatPercent(rates.all), " of all calls");
  } else {
    absl::StrAppend(&text, " ", timesText(rates.here), " in ", slowOne(is_one_call), ", and ",
                    timesText(rates.typical), " in a typical one");
  }
  const std::string origin = model_.wording.origin(decision, function_);
  const bool is_quoted = model_.wording.isQuoted(model_.decisions.decision(decision));
  return {Difference::Kind::kDecision, model_.wording.subject(decision, home()), text,
          absl::StrCat(is_quoted ? model_.wording.place(decision, home()) : "",
                       is_quoted && !origin.empty() ? " " : "", origin)};
}

std::vector<Difference> SlowWords::differences(const SlowCalls& slow, const Tier& tier) {
  const bool is_one_call = tier.calls == 1;
  const Account& mean = tier.mean;
  const PartTime& typical = slow.typicalTime();
  if (mean.is_diffuse) {
    return {{Difference::Kind::kOwnCode,
             "on the CPU",
             contrast(formatDuration(mean.time.running_ns), is_one_call, typical.running_ns),
             "",
             {"no callee or decision stands out; an interrupt or cold caches can add this much"}}};
  }
  std::vector<Difference> lines;
  lines.reserve(mean.outcomes.size() + mean.parts.size() + 1);
  for (const OutcomeRates& rates : mean.outcomes)
    lines.push_back(describeOutcome(rates, is_one_call));
  for (const CallPart& part : mean.parts) lines.push_back(describePart(part, is_one_call));

  const double preempted_ns = mean.time.preempted_ns;
  if (mean.was_preempted) {
    const auto shorter = std::ranges::count_if(
        mean.parts, [&](const CallPart& part) { return part.time.ns() < preempted_ns; });
    lines.insert(lines.end() - shorter,
                 {Difference::Kind::kPreemption, "preempted, though ready to run",
                  contrast(formatDuration(preempted_ns), is_one_call, typical.preempted_ns)});
  }
  return lines;
}

std::string SlowWords::describe(const OutcomeRates& rates) {
  return model_.wording.sentence(rates.outcome, home()) +
         (rates.here == 1 ? "" : " " + timesText(rates.here));
}

std::string SlowWords::describeTimes(const Account& account) {
  const PartTime& time = account.time;
  std::string text = "on CPU " + formatDuration(time.running_ns);
  const double least_ns = kLeastShareOffCpu * time.ns();
  if (time.waiting_ns > least_ns) text += ", waiting " + formatDuration(time.waiting_ns);
  if (time.preempted_ns > least_ns) text += ", preempted " + formatDuration(time.preempted_ns);
  for (const CallPart& part : firstOf(account.parts, kMostPartsOfACall)) {
    absl::StrAppend(&text, &part == account.parts.data() ? "; " : ", ", timeText(part.time), " ",
                    part.waits() ? "" : "in ", subjectOf(part));
  }
  return text;
}

}  // namespace pathprof
