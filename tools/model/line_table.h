// Counts, branch shares and times by source line.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tools/model/profile.h"

namespace pathprof {

struct BranchArm {
  SourceLine target;
  std::string label;  // As FlowEdge::label.
  uint64_t count = 0;
  uint32_t target_column = 0;
  CountError error = {};
};

// A block that can go several ways, summed over the copies of its code.
struct Branch {
  uint32_t column = 0;
  std::vector<BranchArm> arms;
  Certainty certainty = Certainty::kExact;  // Of the least certain arm.

  uint64_t count() const;
};

struct LineFigures {
  SourceLine at;
  FunctionId function = kNone;   // Whose source it is.
  Count count = kUnknownCount;   // How often it ran. It is never 0 for a line known to have run.
  std::vector<Branch> branches;  // By column. Calls that can throw are not branches.

  // The time inside the calls that the line makes, with recursion counted once.
  Time calls;

  // An estimate of the time in the line's own code: its function's self time, divided by the
  // instructions that each line ran. Inlined code that is folded or hidden counts as the line's. It
  // is 0 without both timers and block counts.
  uint64_t own_wall_ns = 0;
  uint64_t own_cpu_ns = 0;

  // The self time of the callees that have no lines to show: library functions, and those that are
  // folded or hidden. It is a part of `calls`.
  Time charged;

  // The time during which the line was anywhere on the stack. Beyond `calls`, it is an estimate:
  // the line's own code, and that of the small functions inlined at it.
  uint64_t inclusive_wall_ns = 0;
  uint64_t inclusive_cpu_ns = 0;

  bool ran() const { return count.value > 0 || inclusive_wall_ns > 0; }

  uint64_t ownNs(Clock clock) const { return clock == Clock::kWall ? own_wall_ns : own_cpu_ns; }

  // What the line cost itself. No moment is in two lines' self times.
  uint64_t selfNs(Clock clock) const { return saturatingAdd(ownNs(clock), charged.ns(clock)); }

  uint64_t inclusiveNs(Clock clock) const {
    return clock == Clock::kWall ? inclusive_wall_ns : inclusive_cpu_ns;
  }
};

// For each of Profile::files, its lines that have code, in order. Lines that never ran are there.
using LineTable = std::vector<std::vector<LineFigures>>;

enum class LineDetail : uint8_t { kEverything, kNoBranches, kTimesOnly };

LineTable lineTable(const Profile& profile, LineDetail detail = LineDetail::kEverything);

}  // namespace pathprof
