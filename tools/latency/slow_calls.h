// What a function's slow calls did that its typical ones did not.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tools/latency/call_decisions.h"
#include "tools/latency/call_parts.h"

namespace pathprof {

// Of the waits for a lock at one place, in slow calls or not, those that took longest.
struct LockCause {
  std::string lock;             // Its variable's name, or empty.
  FunctionId releaser = kNone;  // The function that let go of it, if that was seen.
};

// The time in one callee, with those beneath it that are not listed too. Preemption is left out.
struct CallPart {
  std::vector<FunctionId> chain;  // Outermost first. Empty for the function's own code.
  PartTime time;
  double typical_ns = 0;
  bool typical_is_bound = false;  // It was not always clocked, so `typical_ns` is the most it was.
  bool has_callees = false;       // It has, or may have, the time of callees that are not listed.
  std::optional<LockCause> lock = std::nullopt;

  bool waits() const { return time.waiting_ns > time.running_ns; }
};

// How often an outcome came about in a call, on average.
struct OutcomeRates {
  OutcomeId outcome = kNone;
  bool once_per_call = false;  // The rates are then shares of the calls.
  double here = 0;
  double typical = 0;
  double all = 0;
};

// One call, or the mean of several.
struct Account {
  PartTime time;
  std::vector<CallPart> parts;         // Those that explain why it took longer, most first.
  std::vector<OutcomeRates> outcomes;  // Those that set it apart, the most telling first.
  bool was_preempted = false;          // For enough of the extra time to tell of.
  bool has_decisions = false;          // Its paths were counted.

  // It took a little longer on the CPU, and nothing stands out: as when an interrupt falls in it.
  bool is_diffuse = false;
};

struct Tier {
  uint64_t calls = 0;
  uint64_t from_ns = 0;
  uint64_t to_ns = 0;
  Account mean;
};

class SlowCalls {
 public:
  // Both must outlive it.
  SlowCalls(PathModel& model, const FunctionLatency& latency);

  // The calls that the tiers are of. A call within another of the same frame is not among them.
  uint64_t calls() const { return calls_; }

  bool missesCalls() const { return misses_calls_; }  // Over 1% of the histogram's.

  bool hasDecisions() const { return all_decisions_.calls > 0; }
  const PartTime& typicalTime() const { return typical_time_; }
  const std::vector<Tier>& tiers() const { return tiers_; }  // See tiers.h. Like ones are joined.

  Account explain(const SlowCall& call);
  std::vector<OutcomeRates> allOutcomesOf(const SlowCall& call) const;

 private:
  Account account(std::span<const CopyWork> calls);
  std::vector<CallPart> partsOf(const PartTimes& times, const Account& account);
  std::optional<LockCause> lockAt(ChainId chain);
  std::vector<OutcomeRates> tellingOutcomes(const DecisionTally& tally, const PartTime& time) const;
  OutcomeRates ratesOf(OutcomeId id, const DecisionTally& tally) const;

  PathModel& model_;
  CallChains chains_;
  CallDecisions decisions_;
  uint64_t calls_ = 0;
  bool misses_calls_ = false;
  PartTimes typical_times_;
  PartTime typical_time_;
  DecisionTally typical_decisions_;
  DecisionTally all_decisions_;
  std::vector<Tier> tiers_;
};

// The functions on the call's stack, outermost first, without the one that was called.
std::vector<FunctionId> callersOf(const Profile& profile, const SlowCall& call, bool show_system);

}  // namespace pathprof
