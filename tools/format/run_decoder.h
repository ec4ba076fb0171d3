// Parses and checks all of a whole run, so that it can then be summed entirely or not at all.
#pragma once

#include <map>
#include <vector>

#include <absl/status/statusor.h>

#include "tools/format/figure_check.h"
#include "tools/format/whole_run.h"

namespace pathprof {

// The modules of a file's runs so far, by the sum of their ids: see EarlierModules.
using ModuleSets = std::map<uint64_t, ModuleSet>;

struct DecodedExtras {
  std::vector<const proto::Note*> notes;
  std::vector<const RawPacket*> unknown_packets;
};

struct DecodedThread {
  const proto::Thread* head = nullptr;  // Without its contexts.
  std::vector<ParsedContext> contexts;
};

template <typename Message>
struct WithFrames {
  const Message* message = nullptr;   // Without its `frames`.
  std::vector<ParsedContext> frames;  // With a root, and no figures.
};

struct DecodedTimings {
  std::vector<const proto::ClockGlob*> globs;
  std::vector<WithFrames<proto::Latency>> latencies;
  std::vector<WithFrames<proto::Trace>> traces;
  std::vector<WithFrames<proto::LockWaits>> lock_waits;
};

// A Part of a merged run, or all of an ordinary one.
struct DecodedPart {
  const proto::Part* summary = nullptr;  // For an ordinary run, it counts no run and no ending.
  ModuleSet modules;
  std::vector<const proto::Counts*> counts;
  std::vector<DecodedThread> threads;
  std::vector<const proto::SharedObject*> objects;
  DecodedTimings timings;
  DecodedExtras extras;
};

struct DecodedRun {
  std::vector<DecodedPart> parts;
  DecodedExtras extras;  // Those of no part.
  proto::Ending ending;
};

// The result's messages are in `arena`. It fails with DataLoss if the run contradicts itself.
absl::StatusOr<DecodedRun> decodeRun(const WholeRun& run, ModuleCache& modules, ModuleSets& earlier,
                                     google::protobuf::Arena& arena, Findings& findings);

// For a run that is passed over. A later one may need its modules.
void keepModules(const WholeRun& run, ModuleCache& modules, ModuleSets& earlier,
                 Findings& findings);

// What an ordinary run's header says, in the terms of a merged one.
proto::Part summarizeHeader(const proto::Header& header);

}  // namespace pathprof
