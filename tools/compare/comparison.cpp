// Takes each function's figures from both profiles, and puts them side by side.
#include "tools/compare/comparison.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include <absl/strings/str_cat.h>

#include "proto/module.pb.h"
#include "tools/compare/function_match.h"
#include "tools/compare/latency_change.h"
#include "tools/compare/path_match.h"

namespace pathprof {
namespace {

// How far the times of two runs of one program differ, on a machine that does other things too: a
// share of the time, and what starting a process varies by. The mean of n runs varies less, by √n.
constexpr double kNoiseOfARun = 0.1;
constexpr double kNoiseOfAStartNs = 1e6;

// An error is two standard deviations, which one function in twenty would pass by chance.
constexpr double kErrorsInNoise = 1.5;

struct Figure {
  std::optional<double> value;
  double error = 0;
  bool exact = true;
  double preempted_ns = 0;
  Certainty certainty = Certainty::kExact;  // These two are of a count.
  CountError count_error = {};

  void addCount(const Figure& more) {
    error = count_error += more.count_error;
    value = value.value_or(0) + more.value.value_or(0);
    exact &= more.exact;
    certainty = combine(certainty, more.certainty);
  }
};

struct SideFigures {
  Figure self_ns;
  Figure cpu_ns;
  Figure total_ns;
  Figure calls;
  Figure instructions;
};

Figure figureOf(const Time& time, Clock clock) {
  return {static_cast<double>(time.ns(clock)), time.errorNs(), !time.estimated()};
}

Figure figureOf(Count count, double times = 1) {
  if (!count.known()) return {};
  return {times * count.value, times * count.error,     count.exact(), 0,
          count.certainty,     count.error.times(times)};
}

// One profile's figures.
class Side {
 public:
  explicit Side(const Profile& profile)
      : profile_(profile), instructions_(profile.functions.size()) {
    for (FunctionId id = 0; id < profile.functions.size(); ++id) {
      for (const Variant& variant : profile.functions[id].variants) countInstructions(id, variant);
    }
    for (FunctionId id = 0; id < profile.functions.size(); ++id) {
      for (const FunctionId member : profile.functions[id].members) {
        instructions_[id].addCount(instructions_[member]);
      }
    }
  }

  bool ran(FunctionId id) const {
    if (id == kNone || profile_.functions[id].isOverhead()) return false;
    const Function& function = profile_.functions[id];
    const bool has_instructions = instructions_[id].value > 0;
    if (function.presence == Function::Presence::kShown) return function.ran() || has_instructions;
    return function.isStandIn() && has_instructions && hasInstructions();
  }

  SideFigures whole() const {
    const Summary& summary = profile_.summary;
    SideFigures figures;
    if (summary.has_times) {
      figures.self_ns.value = static_cast<double>(summary.wall_ns);
      figures.cpu_ns.value = static_cast<double>(summary.cpu_ns);
    }
    figures.calls = figureOf(summary.calls);
    if (hasInstructions()) figures.instructions = allInstructions();
    for (const Function& function : profile_.functions) {
      figures.self_ns.preempted_ns += preemptedNs(function);
    }
    figures.total_ns = figures.self_ns;
    return figures;
  }

  // `is_library` is for a function that this side lacks. In mode LIGHT it may only have had no
  // sample.
  SideFigures of(FunctionId id, bool is_library) const {
    const auto zero_if = [](bool measured) { return measured ? Figure{0} : Figure{}; };
    const Figure instructions =
        id != kNone && hasInstructions() ? instructions_[id] : zero_if(hasInstructions());
    if (id == kNone || profile_.functions[id].presence != Function::Presence::kShown) {
      const Figure time = zero_if(profile_.summary.has_times);
      const bool may_have_run = profile_.summary.has_estimates && (is_library || id != kNone);
      if (!may_have_run) return {time, time, time, Figure{0}, instructions};
      const Figure unsampled{time.value, 2.0 * profile_.summary.tick_ns, false};
      return {unsampled, unsampled, unsampled, {}, instructions};
    }
    const Function& function = profile_.functions[id];
    SideFigures figures;
    if (function.timed) {
      figures.self_ns = figureOf(function.self, Clock::kWall);
      figures.cpu_ns = figureOf(function.self, Clock::kCpu);
      figures.total_ns = figureOf(function.total, Clock::kWall);
      figures.self_ns.preempted_ns = figures.total_ns.preempted_ns = preemptedNs(function);
    }
    figures.calls = figureOf(function.calls);
    figures.instructions = instructions;
    return figures;
  }

 private:
  // The counters cannot say which threads and stacks ran the instructions.
  bool hasInstructions() const { return profile_.summary.has_graphs && !profile_.is_partial; }

  // As with the calls, lower bounds are taken as they are, and no burst is in two units.
  Figure allInstructions() const {
    double sum = 0;
    std::vector<CountError> by_unit(profile_.units.size());
    for (FunctionId id = 0; id < profile_.functions.size(); ++id) {
      const Function& function = profile_.functions[id];
      if (function.kind != Function::Kind::kProfiled) continue;
      sum += instructions_[id].value.value_or(0);
      by_unit[function.unit] += instructions_[id].count_error;
    }
    CountError error;
    for (const CountError& each : by_unit) error.addIndependent(each);
    if (!profile_.summary.has_estimates) return {sum};
    return {sum, error, false, 0, Certainty::kEstimate};
  }

  // Code that makes no system call waits only when the machine is busy, or the callees that it
  // hides do.
  double preemptedNs(const Function& function) const {
    if (function.kind != Function::Kind::kProfiled) return 0;
    const Time& measured = profile_.measured(&function - profile_.functions.data()).self;
    return std::min(function.self.waitingNs(), measured.waitingNs());
  }

  // Instructions go to the function in whose source they lie, so that a change in what gets inlined
  // moves none.
  void countInstructions(FunctionId host, const Variant& variant) {
    const Unit& unit = profile_.units[variant.unit];
    const proto::Graph& graph =
        unit.description->functions(static_cast<int>(variant.index)).graph();
    for (int b = 0; b < graph.blocks_size(); ++b) {
      const proto::Block& block = graph.blocks(b);
      for (int i = 0; i < block.locations_size(); ++i) {
        const int location = static_cast<int>(block.locations(i));
        const Count count = variant.counts.at(b, i);
        Figure& own = instructions_
            [location == 0 ? host
                           : unit.functions[unit.description->locations(location - 1).function()]];
        Figure piece = figureOf(count, block.weights(i));
        // The unseen burst would have run some of the pieces, and not just the largest.
        piece.count_error.unseen = std::hypot(piece.count_error.unseen, own.count_error.unseen);
        own.addCount(piece);
      }
    }
  }

  const Profile& profile_;
  std::vector<Figure> instructions_;
};

Figures pairUp(const SideFigures& before, const SideFigures& after, const Comparison& scales) {
  const auto pair = [&](Figure SideFigures::* member) {
    const Figure& older = before.*member;
    const Figure& newer = after.*member;
    Change change;
    if (older.value) change.before = *older.value * scales.scale_before;
    if (newer.value) change.after = *newer.value * scales.scale_after;
    change.error = std::hypot(older.error * scales.scale_before, newer.error * scales.scale_after);
    change.exact = older.exact && newer.exact;
    change.noise = scales.noise.errors * change.error;
    change.certainty = combine(older.certainty, newer.certainty);
    return change;
  };
  const auto times = [&](Figure SideFigures::* member) {
    Change change = pair(member);
    const double greater = std::max(change.before.value_or(0), change.after.value_or(0));
    change.noise += scales.noise.share * greater + scales.noise.floor_ns +
                    std::abs((before.*member).preempted_ns * scales.scale_before -
                             (after.*member).preempted_ns * scales.scale_after);
    return change;
  };
  return {times(&SideFigures::self_ns), times(&SideFigures::cpu_ns), times(&SideFigures::total_ns),
          pair(&SideFigures::calls), pair(&SideFigures::instructions)};
}

std::optional<double> overheadTakenOut(const Summary& summary, double scale) {
  if (!summary.corrected) return std::nullopt;
  return scale * static_cast<double>(summary.overhead_ns);
}

void identify(const Profile& profile, FunctionId id, FunctionChange& change) {
  const Function& function = profile.functions[id];
  change.symbol = function.symbol;
  change.identity = ShownNames::entryOf(profile, id);
  if (!function.definition.known()) return;
  change.place =
      absl::StrCat(profile.files[function.definition.file].path, ":", function.definition.line);
}

}  // namespace

std::optional<double> Change::percent() const {
  if (!known() || (*before == 0 && *after != 0)) return std::nullopt;
  return *before == 0 ? 0 : 100 * delta() / *before;
}

double Change::delta() const {
  if (!known()) return 0;

  // The means of equal runs can differ by a rounding error.
  constexpr double kRounding = 1e-15;
  const double difference = *after - *before;
  return std::abs(difference) <= kRounding * *before ? 0 : difference;
}

ShownNames namesOf(const Comparison& comparison) {
  std::vector<ShownNames::Entry> entries;
  entries.reserve(comparison.functions.size());
  for (const FunctionChange& function : comparison.functions) entries.push_back(function.identity);
  return ShownNames(std::move(entries));
}

Comparison compareProfiles(const Profile& before, const Profile& after,
                           const CompareOptions& options) {
  Comparison comparison;
  comparison.per_run = !options.sums && before.summary.runs != after.summary.runs;
  if (comparison.per_run) {
    comparison.scale_before = 1 / std::max(1.0, static_cast<double>(before.summary.runs));
    comparison.scale_after = 1 / std::max(1.0, static_cast<double>(after.summary.runs));
  }

  const double runs = std::max<uint64_t>(1, std::min(before.summary.runs, after.summary.runs));
  comparison.noise = {kErrorsInNoise, kNoiseOfARun / std::sqrt(runs),
                      kNoiseOfAStartNs / std::sqrt(runs)};
  comparison.has_estimates = before.summary.has_estimates || after.summary.has_estimates;
  const Side older(before);
  const Side newer(after);
  comparison.whole = pairUp(older.whole(), newer.whole(), comparison);
  comparison.overhead_ns = {.before = overheadTakenOut(before.summary, comparison.scale_before),
                            .after = overheadTakenOut(after.summary, comparison.scale_after),
                            .exact = false};
  comparison.paths = std::make_shared<PathModels>(before, after, options.paths);
  for (const auto& [old_id, new_id] : matchFunctions(before, after)) {
    if (!older.ran(old_id) && !newer.ran(new_id)) continue;
    FunctionChange& change = comparison.functions.emplace_back();
    change.before = old_id;
    change.after = new_id;
    identify(new_id != kNone ? after : before, new_id != kNone ? new_id : old_id, change);
    const Function& function = new_id != kNone ? after.functions[new_id] : before.functions[old_id];
    const bool is_library = function.kind != Function::Kind::kProfiled;
    change.figures = pairUp(older.of(old_id, is_library), newer.of(new_id, is_library), comparison);
    comparePaths(*comparison.paths, comparison, change);
  }
  compareLatencies(before, after, comparison);
  std::ranges::sort(comparison.functions, {}, [](const FunctionChange& change) {
    return std::tie(change.symbol, change.place, change.before, change.after);
  });
  return comparison;
}

}  // namespace pathprof
