// A gate that fails on noise is soon turned off. So this one passes over growth that sampling or an
// inexact count could explain. It also passes over a function that only one side has, which may
// just have been renamed: its cost still counts in the whole profile's.
//
// A gate that passes on noise is no better. So with estimates, a figure whose error leaves room on
// both sides of the limit is reported as undecided.
#include "tools/compare/gate.h"

#include <algorithm>
#include <tuple>

namespace pathprof {
namespace {

// The time to start a process varies by about this much, so less growth is noise.
constexpr double kMinGrowthNs = 1e6;

// Growth is far beyond noise at this many times that. A function's must also be this share of the
// whole older profile.
constexpr double kFarBeyondNoise = 3;
constexpr double kLeastUncheckedShare = 0.1;

bool exceeds(double growth, const Change& change, const Gate& gate) {
  if (growth <= (gate.on == Gate::On::kCounts ? 0 : kMinGrowthNs)) return false;
  return 100 * growth > gate.percent * *change.before;
}

// The probes' cost is not the program's.
Change wholeProgram(const Comparison& comparison, const Gate& gate, Change Figures::* figure) {
  Change whole = comparison.whole.*figure;
  const Change& overhead = comparison.overhead_ns;
  if (gate.on == Gate::On::kCounts || !overhead.known()) return whole;
  whole.before = std::max(0.0, *whole.before - *overhead.before);
  whole.after = std::max(0.0, *whole.after - *overhead.after);
  whole.exact = false;
  return whole;
}

enum class Verdict : uint8_t { kPassed, kUndecided, kFailed };

// Every figure of mode LIGHT has an error, so some would pass theirs by chance. They must pass
// their noise. `least` is 100 times the least growth that matters.
Verdict verdictOn(const Comparison& comparison, const Gate& gate, const Change& change,
                  double least) {
  const double margin = change.error * (comparison.has_estimates ? comparison.noise.errors : 1);
  if (exceeds(change.delta() - margin, change, gate) && 100 * change.delta() >= least) {
    return Verdict::kFailed;
  }
  const double most = change.delta() + change.error;
  const bool is_open = change.known() && exceeds(most, change, gate) && 100 * most >= least;
  return is_open ? Verdict::kUndecided : Verdict::kPassed;
}

// Adds the figures that have the verdict.
void judge(const Comparison& comparison, const Gate& gate, Change Figures::* figure,
           Verdict verdict, std::vector<Regression>& regressions) {
  const Change whole = wholeProgram(comparison, gate, figure);
  if (!whole.known()) return;
  if (verdictOn(comparison, gate, whole, 0) == verdict) {
    regressions.push_back({nullptr, figure, whole});
  }

  const auto first = static_cast<std::ptrdiff_t>(regressions.size());
  for (const FunctionChange& function : comparison.functions) {
    const Change& change = function.figures.*figure;
    const bool can_be_judged =
        gate.on != Gate::On::kCounts || change.exact || change.certainty == Certainty::kEstimate;
    if (function.before == kNone || !can_be_judged) continue;
    if (verdictOn(comparison, gate, change, gate.min_share * *whole.before) == verdict) {
      regressions.push_back({&function, figure, change});
    }
  }
  std::ranges::sort(regressions.begin() + first, regressions.end(), {}, [](const Regression& each) {
    return std::tuple(-each.change.delta(), each.function);
  });
}

std::vector<Regression> figuresWith(const Comparison& comparison, const Gate& gate,
                                    Verdict verdict) {
  std::vector<Regression> figures;
  if (gate.on == Gate::On::kCounts) {
    judge(comparison, gate, &Figures::calls, verdict, figures);
    judge(comparison, gate, &Figures::instructions, verdict, figures);
  } else {
    judge(comparison, gate, gate.on == Gate::On::kTime ? &Figures::self_ns : &Figures::cpu_ns,
          verdict, figures);
  }
  return figures;
}

// Each function that was clocked is one that the user cares about, however little time it takes.
absl::StatusOr<std::vector<Regression>> judgeLatencies(const Comparison& comparison,
                                                       const Gate& gate) {
  std::vector<Regression> regressions;
  bool judged_any = false;
  for (const FunctionChange& function : comparison.functions) {
    const Change& change = function.figures.*gate.latency;
    judged_any |= change.known();
    if (change.known() && 100 * (change.delta() - change.error) > gate.percent * *change.before) {
      regressions.push_back({&function, gate.latency, change});
    }
  }
  if (!judged_any) {
    return absl::FailedPreconditionError(
        "a gate on latency needs a function that was clocked in both profiles. Run both programs "
        "with PATHPROF_CLOCK=NAME");
  }
  std::ranges::stable_sort(regressions, {},
                           [](const Regression& each) { return -each.change.delta(); });
  return regressions;
}

}  // namespace

absl::StatusOr<std::vector<Regression>> findRegressions(const Comparison& comparison,
                                                        const Gate& gate) {
  if (gate.on == Gate::On::kLatency) return judgeLatencies(comparison, gate);
  if (gate.on == Gate::On::kCounts && !comparison.whole.calls.known()) {
    return absl::FailedPreconditionError(
        "a gate on counts cannot be limited to some threads or stacks in mode light, which does "
        "not count by them. Use --fail-on=cpu or time");
  }
  if (gate.on != Gate::On::kCounts && !comparison.whole.self_ns.known()) {
    return absl::FailedPreconditionError(
        "a gate on time needs times in both profiles. Build with PATHPROF_MODE=all or time, or use "
        "--fail-on=counts");
  }
  return figuresWith(comparison, gate, Verdict::kFailed);
}

std::vector<Regression> findUndecided(const Comparison& comparison, const Gate& gate) {
  if (!comparison.has_estimates || gate.on == Gate::On::kLatency) return {};
  std::vector<Regression> figures = figuresWith(comparison, gate, Verdict::kUndecided);
  std::ranges::stable_sort(figures, {}, [&](const Regression& each) {
    const double whole = *(comparison.whole.*each.figure).before;
    return std::pair(each.function != nullptr,
                     -fraction(each.change.delta() + each.change.error, whole));
  });
  return figures;
}

std::vector<Regression> findUncheckedGrowth(const Comparison& comparison, const Gate& gate) {
  const auto is_far = [&](const Change& change) {
    return change.delta() > kFarBeyondNoise * change.noise &&
           100 * change.delta() > gate.percent * *change.before;
  };
  std::vector<Regression> growth;
  for (const auto& [on, figure] : {std::pair(Gate::On::kCpu, &Figures::cpu_ns),
                                   std::pair(Gate::On::kTime, &Figures::self_ns)}) {
    const Change& whole = comparison.whole.*figure;
    if (on == gate.on || !whole.known() || !growth.empty()) continue;
    if (is_far(whole)) growth.push_back({nullptr, figure, whole});
    for (const FunctionChange& function : comparison.functions) {
      const Change& change = function.figures.*figure;
      if (is_far(change) && change.delta() > kLeastUncheckedShare * *whole.before) {
        growth.push_back({&function, figure, change});
      }
    }
  }
  std::ranges::sort(growth, {}, [](const Regression& each) {
    return std::tuple(each.function != nullptr, -each.change.delta(), each.function);
  });
  return growth;
}

}  // namespace pathprof
