// Reads one source: its whole runs, in order, and then what its live processes have not yet
// written. It reports damage and unknown packets, and refuses what this release cannot read.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include <absl/status/status.h>

#include "tools/format/findings.h"
#include "tools/format/framing.h"
#include "tools/load/sources.h"

namespace pathprof {

// A run whose checksum and version are good. Its other packets are not yet parsed.
struct WholeRun {
  Origin origin;
  uint64_t offset = 0;
  uint64_t size = 0;
  std::span<const RawPacket> packets;

  // To the user, the runs of one process are one run, and each Part of a merged run is one. This is
  // the number of the run, or of its first Part, counting from 1 over all sources.
  uint64_t number = 0;
  uint64_t parts = 0;  // 0 unless it was merged.

  const proto::Header& header() const { return *origin.header; }
};

struct SourceVisitor {
  // If this fails with DataLoss, the run is reported as damaged and reading goes on.
  std::function<absl::Status(const WholeRun&)> run = nullptr;

  // Sees everything first, even a run that is then refused. Damage has an empty origin.header.
  std::function<void(const Origin&, const Stretch&)> stretch = nullptr;
};

// `runs_numbered` is how many numbers earlier sources took, and is advanced. It fails with DataLoss
// if the source has no usable run.
absl::Status readSource(const Source& source, const SourceVisitor& visitor, uint64_t& runs_numbered,
                        Findings& findings);

// Parses a packet that holds a message, or fails with DataLoss.
absl::Status parsePacket(const RawPacket& packet, google::protobuf::MessageLite& message);

// `status` with `context` and a colon before its message.
absl::Status within(const std::string& context, const absl::Status& status);

}  // namespace pathprof
