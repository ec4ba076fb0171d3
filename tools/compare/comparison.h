// What changed between two profiles, function by function and path by path.
#pragma once

#include <cmath>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tools/model/shown_names.h"
#include "tools/paths/path_model.h"

namespace pathprof {

struct PathModels;

// One figure on both sides, multiplied by each side's scale. A function that a side lacks has 0
// there; a figure that a side did not measure is absent.
struct Change {
  std::optional<double> before;
  std::optional<double> after;
  double error = 0;   // The estimates' errors could explain a difference this large.
  bool exact = true;  // Otherwise a side is a lower bound or an estimate.

  // Two runs of one build could differ by this much in a time: by `error`, and because no two runs
  // take equally long. It is 0 for a count, unless that is an estimate.
  double noise = 0;

  Certainty certainty = Certainty::kExact;  // Of a count: that of the two sides together.

  bool isNoise() const { return std::abs(delta()) <= noise; }
  bool known() const { return before && after; }
  double delta() const;  // 0 if it is not known.

  // Absent if it is not known, or grew from 0.
  std::optional<double> percent() const;
};

// The paths that took the same way at each decision that both builds have.
struct PathChange {
  // One of them that ran often, for PathDescriber. It is the newer build's if any ran there.
  struct Example {
    bool is_old = false;
    uint32_t variant = 0;
    uint64_t number = 0;

    auto operator<=>(const Example&) const = default;
  };

  Example example;
  Change count;
  double share_before = 0;  // Of the function's paths.
  double share_after = 0;
  double share_noise = 0;  // How far the shares of estimates could differ by chance.

  double shareBeyondNoise() const {
    return std::max(0.0, std::abs(share_after - share_before) - share_noise);
  }
};

struct Figures {
  Change self_ns;
  Change cpu_ns;  // Of `self_ns`.
  Change total_ns;
  Change calls;
  Change instructions;  // Of LLVM's IR, run in the function's own source, wherever it was inlined.

  // Of one call, for a function that PATHPROF_CLOCK chose. No scale applies to them.
  Change p50_ns = {};
  Change p90_ns = {};
  Change p99_ns = {};
  Change p999_ns = {};
  Change max_ns = {};
};

struct FunctionChange {
  FunctionId before = kNone;  // In each profile, or kNone where it is not.
  FunctionId after = kNone;
  std::string symbol;  // The newer, as is the place.
  std::string place;   // "file.c:12", or empty.
  ShownNames::Entry identity;
  Figures figures;

  // The share of its path counts that would have to move to make the two mixes the same, from 0 to
  // 1. Of estimates, it is only the part that is beyond their noise. Absent unless paths ran on
  // both sides.
  std::optional<double> path_shift;
  std::vector<PathChange> paths;  // The greatest change of share first.

  // If some path ran only before: the newer build's outcome for each of the older's that it has.
  std::map<OutcomeId, OutcomeId> newer_outcomes;
};

// A time's noise is these, times its error, times the greater of its sides, and as it is.
struct NoiseTerms {
  double errors = 0;
  double share = 0;
  double floor_ns = 0;
};

struct Comparison {
  // What each side's figures were multiplied by: 1 / runs to compare the means of a run, else 1.
  double scale_before = 1;
  double scale_after = 1;
  bool per_run = false;
  NoiseTerms noise;
  bool has_estimates = false;  // A side has units of mode LIGHT.

  Figures whole;                          // Its `self_ns` is its `total_ns`.
  std::vector<FunctionChange> functions;  // Those that ran on either side, by symbol.

  // The part of the whole time that is [pathprof]'s, which is not among `functions`. It is absent
  // on a side with raw times.
  Change overhead_ns;

  std::shared_ptr<PathModels> paths;  // For PathDescriber.
};

struct CompareOptions {
  // Compare sums even where the two sides have different numbers of runs.
  bool sums = false;

  PathOptions paths = {};
};

// Indexed as `functions` is.
ShownNames namesOf(const Comparison& comparison);

Comparison compareProfiles(const Profile& before, const Profile& after,
                           const CompareOptions& options = {});

}  // namespace pathprof
