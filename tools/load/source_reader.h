// Reads one source: its whole runs, in order, and then what its live processes have not yet
// written. It reports damage and unknown packets, and refuses what this release cannot read.
#pragma once

#include <cstdint>
#include <functional>

#include <absl/status/status.h>

#include "tools/format/findings.h"
#include "tools/format/framing.h"
#include "tools/format/whole_run.h"
#include "tools/load/sources.h"

namespace pathprof {

struct SourceVisitor {
  // If this fails with DataLoss, the run is reported as damaged and reading goes on.
  std::function<absl::Status(const WholeRun&)> run = nullptr;

  // Sees everything first, even a run that is then refused. Damage has an empty origin.header.
  std::function<void(const Origin&, const Segment&)> segment = nullptr;
};

// `runs_numbered` is how many numbers earlier sources took, and is advanced. It fails with DataLoss
// if the source has no usable run.
absl::Status readSource(const Source& source, const SourceVisitor& visitor, uint64_t& runs_numbered,
                        Findings& findings);

}  // namespace pathprof
