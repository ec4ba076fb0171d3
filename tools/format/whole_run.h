// A run that has been framed, and is ready to be decoded.
#pragma once

#include <cstdint>
#include <span>

#include <absl/status/status.h>

#include "proto/profile.pb.h"
#include "tools/format/findings.h"
#include "tools/format/framing.h"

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

  // Which of its process's dumps it is, from 1, or 0 if it was merged. A large dump is several
  // runs.
  uint64_t dump = 0;

  const proto::Header& header() const { return *origin.header; }
};

// Parses a packet that holds a message, or fails with DataLoss.
absl::Status parsePacket(const RawPacket& packet, google::protobuf::MessageLite& message);

}  // namespace pathprof
