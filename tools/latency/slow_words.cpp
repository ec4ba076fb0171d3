#include "tools/latency/slow_words.h"

#include <algorithm>
#include <cmath>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

#include "tools/base/text.h"

namespace pathprof {
namespace {

constexpr size_t kMostCallees = 4;
constexpr double kLeastPreemption = 0.1;  // Of the extra time.

// "4,096 times", "once" or "0.25 times".
std::string timesText(double times) {
  if (times == 0) return "never";
  if (times == 1) return "once";
  if (times < 0.01) return "under 0.01 times";
  return (times < 9.95 ? absl::StrFormat("%.2g", times) : withCommas(wholeNumber(times + 0.5))) +
         " times";
}

std::string typicalText(double ns, bool is_bound) {
  if (ns < 0.5) return "none of a typical one";
  return absl::StrCat(is_bound ? "at most " : "", formatDuration(ns), " of a typical one");
}

std::string timeText(const PartTime& time) {
  return (time.sampled_ns > 0.05 * time.ns() ? "~" : "") + formatDuration(time.ns());
}

const char* slowOne(bool is_one_call) { return is_one_call ? "that call" : "a slow call"; }

bool waits(const CallPart& part) { return part.time.waiting_ns > part.time.running_ns; }

}  // namespace

std::string SlowWords::introduce(const SlowCalls& slow, const Tier& tier) const {
  const bool is_first = &tier == slow.tiers().data();
  const std::string from = formatDuration(tier.from_ns);
  const std::string to = formatDuration(tier.to_ns);
  const std::string which = is_first ? "the slowest " : "the next ";
  if (tier.calls == 1)
    return absl::StrCat(which, "call took ", formatDuration(tier.mean.time.ns()));
  return absl::StrCat(which, formatPercent(fraction(tier.calls, slow.calls())), " (",
                      counted(tier.calls, "call"), ") took ", from,
                      is_first ? " or more" : " to " + to);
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
  const std::string where = part.chain.empty() ? "its own code" : chain(part.chain, kMostCallees);
  return waits(part) ? "waiting in " + where : where;
}

Difference SlowWords::describePart(const CallPart& part, bool is_one_call) {
  using enum Difference::Kind;
  Difference line{part.chain.empty() ? kOwnCode : kCallee, subjectOf(part),
                  absl::StrCat(timeText(part.time), " of ", slowOne(is_one_call), ", ",
                               typicalText(part.typical_ns, part.typical_is_bound))};
  if (waits(part)) line.kind = kWaiting;
  if (!waits(part) && part.time.waiting_ns > 0.1 * part.time.ns()) {
    line.remark = "it was waiting for " + formatDuration(part.time.waiting_ns) + " of the first";
  }
  if (part.lock && (!part.lock->lock.empty() || part.lock->releaser != kNone)) {
    line.remark = absl::StrCat(
        "the most waiting there was for ", part.lock->lock.empty() ? "a lock" : part.lock->lock,
        part.lock->releaser != kNone ? ", held by " + name_of_(part.lock->releaser) : "");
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
  std::vector<Difference> lines;
  lines.reserve(mean.outcomes.size() + mean.parts.size() + 1);
  for (const OutcomeRates& rates : mean.outcomes)
    lines.push_back(describeOutcome(rates, is_one_call));
  for (const CallPart& part : mean.parts) lines.push_back(describePart(part, is_one_call));

  const PartTime& typical = slow.typicalTime();
  const double preempted_ns = mean.time.preempted_ns;
  if (preempted_ns - typical.preempted_ns >
      kLeastPreemption * std::abs(mean.time.ns() - typical.ns())) {
    const auto shorter = std::ranges::count_if(
        mean.parts, [&](const CallPart& part) { return part.time.ns() < preempted_ns; });
    lines.insert(lines.end() - shorter,
                 {Difference::Kind::kPreemption, "preempted",
                  absl::StrCat(formatDuration(preempted_ns), " of ", slowOne(is_one_call), ", ",
                               typicalText(typical.preempted_ns, false)),
                  "", "the thread was ready to run, and had no CPU"});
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
  if (time.waiting_ns > 0) text += ", waiting " + formatDuration(time.waiting_ns);
  if (time.preempted_ns > 0) text += ", preempted " + formatDuration(time.preempted_ns);
  for (const CallPart& part : account.parts) {
    absl::StrAppend(&text, &part == account.parts.data() ? "; " : ", ", timeText(part.time), " ",
                    waits(part) ? "" : "in ", subjectOf(part));
  }
  return text;
}

}  // namespace pathprof
