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
  // instructions that each line ran. It is 0 without both timers and block counts.
  uint64_t own_wall_ns = 0;
  uint64_t own_cpu_ns = 0;

  // The time during which the line was anywhere on the stack. Beyond `calls`, it is an estimate:
  // the line's own code, and that of the small functions inlined at it.
  uint64_t inclusive_wall_ns = 0;
  uint64_t inclusive_cpu_ns = 0;

  bool ran() const { return count.value > 0 || inclusive_wall_ns > 0; }

  uint64_t ownNs(Clock clock) const { return clock == Clock::kWall ? own_wall_ns : own_cpu_ns; }

  uint64_t inclusiveNs(Clock clock) const {
    return clock == Clock::kWall ? inclusive_wall_ns : inclusive_cpu_ns;
  }
};

// For each of Profile::files, its lines that have code, in order. Lines that never ran are there.
using LineTable = std::vector<std::vector<LineFigures>>;

LineTable lineTable(const Profile& profile);

}  // namespace pathprof
