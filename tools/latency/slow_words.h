// What sets slow calls apart, in words that every kind of report shares.
#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "tools/latency/slow_calls.h"

namespace pathprof {

// One line: `subject`, a colon, and `text`.
struct Difference {
  enum class Kind : uint8_t { kDecision, kCallee, kOwnCode, kWaiting, kPreemption };

  Kind kind = Kind::kCallee;
  std::string subject;
  std::string text;
  std::string place = {};
  std::vector<std::string> remarks = {};  // Each for a line of its own.
};

class SlowWords {
 public:
  using NameOf = std::function<std::string(FunctionId)>;

  SlowWords(PathModel& model, NameOf name_of, FunctionId function)
      : model_(model), name_of_(std::move(name_of)), function_(function) {}

  // "the slowest 0.2% (400 calls) took 2.10 ms or more", or "the next …" for a later tier.
  static std::string introduce(const SlowCalls& slow, const Tier& tier);

  // What must be known before the tiers are read, as whole sentences.
  static std::vector<std::string> cautions(const SlowCalls& slow);

  // The decisions, and then the times.
  std::vector<Difference> differences(const SlowCalls& slow, const Tier& tier);

  // "r.flags & 1: yes", or "i < n: yes 4,096 times".
  std::string describe(const OutcomeRates& rates);

  // "on CPU 2.1 ms, waiting 4.0 ms; 4.0 ms waiting in read, 2.0 ms in checksum".
  std::string describeTimes(const Account& account);

  // "1.204113 s", as --from and --to count, or the date and time if untraced processes have no
  // one start.
  std::string describeStart(const SlowCall& call) const;

  // "serve > reply > checksum", without the middle of a long one.
  std::string chain(const std::vector<FunctionId>& functions, size_t most_names);

 private:
  Difference describeOutcome(const OutcomeRates& rates, bool is_one_call);
  Difference describePart(const CallPart& part, bool is_one_call);
  std::string subjectOf(const CallPart& part);
  FileId home() const { return model_.profile.functions[function_].definition.file; }

  PathModel& model_;
  NameOf name_of_;
  FunctionId function_;
};

}  // namespace pathprof
