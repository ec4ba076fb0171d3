// The runtime sums what calls did by bands of their length. So the figures of a tier, of the
// typical calls and of all calls are sums over every such call, and not over a sample.
#include "tools/latency/slow_calls.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include <re2/re2.h>

#include "tools/base/first.h"
#include "tools/base/text.h"
#include "tools/format/latency_buckets.h"
#include "tools/latency/tiers.h"
#include "tools/model/names.h"
#include "tools/model/shown_names.h"
#include "tools/shape/system_frames.h"

namespace pathprof {
namespace {

// On a busy machine, preempted calls share a tier with those that have a cause in the program, and
// can far outnumber them. Each threshold allows for that.
//
// A part is listed if it has a tenth of the extra time that was not preemption. Unless a decision
// points to the program, it also needs 3% of all the extra time, or more than an interrupt takes.
constexpr double kLeastPartOfWork = 0.1;
constexpr double kLeastPartOfAll = 0.03;
constexpr double kLongestInterruptNs = 100'000;

// An outcome is listed if chance explains it less than once in a hundred times, and it came about
// in a tenth of the calls, or these calls have a quarter of all its occasions.
constexpr double kLeastRate = 0.1;
constexpr double kLeastSurprise = 4.6;

// Where the calls were preempted and did little more work, it takes more than a coincidence.
constexpr double kLeastSurpriseOfBystander = 15;

constexpr size_t kMostOutcomes = 4;
constexpr size_t kMostParts = 4;

PartTime sumOf(const PartTimes& times) {
  PartTime sum;
  for (const auto& [chain, time] : times) sum += time;
  return sum;
}

double workNs(const PartTime& time) { return time.running_ns + time.waiting_ns; }

// Chance gives `calls` such a rate with a probability of at most exp(-surprise): Chernoff's bound.
double surpriseOf(const OutcomeRates& rates, double calls) {
  const auto term = [](double seen, double expected) {
    return seen > 0 ? seen * std::log(seen / std::max(expected, 1e-12)) : 0;
  };
  return calls *
         (term(rates.here, rates.all) +
          (rates.once_per_call ? term(1 - rates.here, 1 - rates.all) : rates.all - rates.here));
}

double shareOf(const DecisionTally& tally, OutcomeId outcome, DecisionId decision) {
  return tally.outcomes.contains(outcome) ? tally.timesOf(outcome) / tally.decisions.at(decision)
                                          : 0;
}

bool isDiffuse(const Account& account, const PartTime& typical) {
  const double extra_ns = account.time.ns() - typical.ns();
  const auto stands_out = [&](const CallPart& part) {
    return part.waits() ||
           (!part.chain.empty() &&
            (part.typical_ns == 0 || part.time.ns() - part.typical_ns > 0.75 * extra_ns));
  };
  return account.outcomes.empty() && extra_ns < kLongestInterruptNs &&
         account.time.running_ns - typical.running_ns > extra_ns / 2 &&
         std::ranges::none_of(account.parts, stands_out);
}

// The greatest part is the same, and so are the decisions.
bool haveOneCause(const Account& a, const Account& b) {
  const auto cause = [](const Account& account) {
    std::set<OutcomeId> outcomes;
    for (const OutcomeRates& rates : account.outcomes) outcomes.insert(rates.outcome);
    const CallPart first = account.parts.empty() ? CallPart() : account.parts[0];
    return std::tuple(outcomes, account.parts.empty(), first.chain, first.waits());
  };
  return a.is_diffuse || b.is_diffuse ? a.is_diffuse == b.is_diffuse : cause(a) == cause(b);
}

// The innermost function of the user's that is more than a wrapper of the lock, to judge by its
// name.
FunctionId holderAt(const Profile& profile, NodeId stack) {
  static const RE2 wrapper(R"((?i:unlock|mutex|guard|cond_?var)|~\w*Lock)");
  FunctionId holder = kNone;
  for (; stack != 0; stack = profile.stacks.nodes[stack].parent) {
    const FunctionId id = profile.stacks.nodes[stack].function;
    const Function& function = profile.functions[id];
    if (function.kind != Function::Kind::kProfiled || isSystem(profile, id)) continue;
    holder = id;
    if (!RE2::PartialMatch(bareName(function.symbol), wrapper)) break;
  }
  return holder;
}

}  // namespace

SlowCalls::SlowCalls(PathModel& model, const FunctionLatency& latency)
    : model_(model),
      chains_(model.profile, latency, model.decisions.showsSystem()),
      decisions_(model, latency) {
  std::map<uint32_t, std::vector<CopyWork>> by_band;
  for (const RecordedLatency* copy : latency.copies) {
    for (const proto::Latency::Band& band : copy->figures.bands()) {
      if (band.work().calls() > 0) by_band[band.band()].push_back({copy, &band.work()});
    }
  }
  std::vector<BandCalls> bands;
  for (const auto& [band, works] : by_band) {
    bands.push_back({band, 0});
    for (const CopyWork& each : works) addTo(bands.back().calls, each.work->calls());
    addTo(calls_, bands.back().calls);
  }
  const auto calls_in = [&](BandRange range) {
    std::vector<CopyWork> calls;
    for (size_t i = range.first; i < range.end; ++i) {
      std::ranges::copy(by_band[bands[i].band], std::back_inserter(calls));
    }
    return calls;
  };

  misses_calls_ = calls_ < 0.99 * latency.histogram.calls();
  const Tiers tiers = findTiers(bands);
  typical_times_ = chains_.meanTimes(calls_in(tiers.typical));
  typical_time_ = sumOf(typical_times_);
  typical_decisions_ = decisions_.tally(calls_in(tiers.typical));
  all_decisions_ = decisions_.tally(calls_in({0, bands.size()}));
  size_t end_of_last = 0;
  for (BandRange range : tiers.slow) {
    if (!tiers_.empty() && haveOneCause(tiers_.back().mean, account(calls_in(range)))) {
      range.end = end_of_last;
      tiers_.pop_back();
    }
    end_of_last = range.end;
    Tier& tier = tiers_.emplace_back();
    for (size_t i = range.first; i < range.end; ++i) addTo(tier.calls, bands[i].calls);
    std::tie(tier.from_ns, tier.to_ns) =
        latency.histogram.extentOf(bands[range.first].band * kBucketsPerBand,
                                   (bands[range.end - 1].band + 1) * kBucketsPerBand);
    tier.mean = account(calls_in(range));
  }
}

Account SlowCalls::explain(const SlowCall& call) { return account({&call.work, 1}); }

Account SlowCalls::account(std::span<const CopyWork> calls) {
  const PartTimes times = chains_.meanTimes(calls);
  const DecisionTally tally = decisions_.tally(calls);
  const PartTime whole = sumOf(times);
  Account account{whole, {}, tellingOutcomes(tally, whole)};
  account.parts = partsOf(times, account);
  account.was_preempted = whole.preempted_ns - typical_time_.preempted_ns >
                          kLeastPartOfWork * std::abs(whole.ns() - typical_time_.ns());
  account.has_decisions = tally.calls > 0;
  account.is_diffuse = isDiffuse(account, typical_time_);
  return account;
}

// From the innermost callees outwards. One that has too little of the extra time to be listed
// hands its time to its caller, so many small callees show as the function that calls them.
std::vector<CallPart> SlowCalls::partsOf(const PartTimes& times, const Account& account) {
  const PartTime& whole = account.time;
  const double of_all = account.outcomes.empty() ? kLeastPartOfAll : 0;
  const double least_ns =
      std::max(kLeastPartOfWork * (workNs(whole) - workNs(typical_time_)),
               std::min(of_all * (whole.ns() - typical_time_.ns()), kLongestInterruptNs / 2));
  std::map<ChainId, CallPart> left;
  for (const auto& [chain, time] : times) left[chain].time = time;
  for (const auto& [chain, time] : typical_times_) left[chain].typical_ns = workNs(time);

  std::vector<CallPart> parts;
  while (!left.empty()) {
    auto [chain, part] = *left.rbegin();
    left.erase(chain);
    if (workNs(part.time) - part.typical_ns <= std::max(least_ns, 0.0)) {
      if (chain == 0) break;
      CallPart& caller = left[chains_.callerOf(chain)];
      caller.time += part.time;
      caller.typical_ns += part.typical_ns;
      caller.has_callees = true;
      continue;
    }
    part.chain = chains_.functionsOf(chain);
    part.time.preempted_ns = 0;
    part.has_callees |= !chains_.areAllAlwaysClocked();
    for (ChainId at = chain; !chains_.isAlwaysClocked(at);) {
      at = chains_.callerOf(at);
      part.typical_is_bound = true;
      if (typical_times_.contains(at)) part.typical_ns += workNs(typical_times_.at(at));
    }
    if (part.waits()) part.lock = lockAt(chain);
    parts.push_back(std::move(part));
  }
  std::ranges::stable_sort(parts, {}, [](const CallPart& part) { return -part.time.ns(); });
  return keepOnlyFirst(std::move(parts), kMostParts);
}

std::optional<LockCause> SlowCalls::lockAt(ChainId chain) {
  const Profile& profile = model_.profile;
  std::map<std::pair<std::string, FunctionId>, uint64_t> ns_by_cause;
  for (const proto::LockWaits& thread : profile.recording->lock_waits) {
    for (const proto::LockWaits::Wait& wait : thread.waits()) {
      const NodeId stack = profile.stack_of_frame[wait.frame()];
      if (!chains_.isBeneath(stack) || chains_.of(stack) != chain) continue;
      const FunctionId releaser =
          wait.has_releaser_frame()
              ? holderAt(profile, profile.stack_of_frame[wait.releaser_frame()])
              : kNone;
      addTo(ns_by_cause[{wait.lock().symbol(), releaser}], wait.ns());
    }
  }
  if (ns_by_cause.empty()) return std::nullopt;
  const auto& [symbol, releaser] = std::ranges::max_element(ns_by_cause, {}, [](const auto& entry) {
                                     return entry.second;
                                   })->first;
  return LockCause{demangle(toUtf8(symbol)), releaser};
}

OutcomeRates SlowCalls::ratesOf(OutcomeId id, const DecisionTally& tally) const {
  return {id, tally.perCall(id) <= 1 && decisions_.isOncePerCall(id), tally.perCall(id),
          typical_decisions_.perCall(id), all_decisions_.perCall(id)};
}

// All that lies behind a rare branch is as rare as the branch. So an outcome is a cause only if its
// decision went otherwise here than it does as a rule. Of the rest, which were only reached more
// often, the commonest is told too: it is the test of the loop that ran long.
std::vector<OutcomeRates> SlowCalls::tellingOutcomes(const DecisionTally& tally,
                                                     const PartTime& time) const {
  std::vector<OutcomeRates> causes;
  std::optional<OutcomeRates> loop;
  for (const auto& [id, times] : tally.outcomes) {
    const bool is_gathered_here = times > 2 && times >= all_decisions_.timesOf(id) / 4;
    if (tally.perCall(id) < std::max(is_gathered_here ? 0 : kLeastRate, all_decisions_.perCall(id)))
      continue;
    const OutcomeRates rates = ratesOf(id, tally);
    const DecisionId decision = model_.decisions.outcome(id).decision;
    const double here = shareOf(tally, id, decision);
    const double usual = shareOf(all_decisions_, id, decision);
    const bool is_more = rates.here >= 2 * rates.typical ||
                         (rates.once_per_call && rates.here >= rates.typical + 0.25);
    const bool is_bystander = time.preempted_ns > workNs(time) &&
                              (workNs(time) - workNs(typical_time_)) / std::min(rates.here, 1.0) <
                                  2 * kLongestInterruptNs;
    if (!is_more || surpriseOf(rates, tally.calls) <
                        (is_bystander ? kLeastSurpriseOfBystander : kLeastSurprise))
      continue;
    if (here >= 2 * usual || (rates.once_per_call && here >= usual + 0.25) ||
        model_.decisions.decision(decision).kind == Decision::Kind::kCall) {
      causes.push_back(rates);
    } else if (rates.here >= 2 && (!loop || rates.here > loop->here)) {
      loop = rates;
    }
  }
  std::ranges::stable_sort(causes, {}, [](const OutcomeRates& rates) {
    return -std::min(rates.here, 1.0) * (1 - rates.all / rates.here);
  });
  causes.resize(std::min(causes.size(), kMostOutcomes));
  if (loop) causes.push_back(*loop);
  return causes;
}

std::vector<OutcomeRates> SlowCalls::allOutcomesOf(const SlowCall& call) const {
  const DecisionTally tally = decisions_.tally({&call.work, 1});
  std::vector<OutcomeRates> all;
  all.reserve(tally.outcomes.size());
  for (const auto& [id, times] : tally.outcomes) all.push_back(ratesOf(id, tally));
  std::ranges::stable_sort(all, {}, [&](const OutcomeRates& rates) {
    const Decision& decision = model_.decisions.decisionOf(rates.outcome);
    return std::pair(decision.at, decision.column);
  });
  return all;
}

std::vector<FunctionId> callersOf(const Profile& profile, const SlowCall& call, bool show_system) {
  const std::vector<Node>& nodes = profile.stacks.nodes;
  std::vector<FunctionId> callers;
  for (NodeId at = call.stack; at != 0 && nodes[at].parent != 0; at = nodes[at].parent) {
    const FunctionId caller = nodes[nodes[at].parent].function;
    if (show_system || !isSystem(profile, caller)) callers.push_back(caller);
  }
  std::ranges::reverse(callers);
  return callers;
}

}  // namespace pathprof
