// Parses and checks all of a whole run, so that it can then be summed entirely or not at all.
#pragma once

#include <map>
#include <vector>

#include <absl/status/statusor.h>

#include "tools/format/context_parser.h"
#include "tools/format/module_cache.h"
#include "tools/format/whole_run.h"

namespace pathprof {

// By id.
using ModuleSet = std::map<uint64_t, const KnownModule*>;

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

// A Part of a merged run, or all of an ordinary one.
struct DecodedPart {
  const proto::Part* summary = nullptr;  // For an ordinary run, it counts no run and no ending.
  ModuleSet modules;
  std::vector<const proto::Counts*> counts;
  std::vector<DecodedThread> threads;
  DecodedExtras extras;
};

struct DecodedRun {
  std::vector<DecodedPart> parts;
  DecodedExtras extras;  // Those of no part.
  proto::Ending ending;
};

// The result's messages are in `arena`. In each context, the fields that its kind gives no meaning
// are cleared. It fails with DataLoss if the run contradicts itself.
absl::StatusOr<DecodedRun> decodeRun(const WholeRun& run, ModuleCache& modules, ModuleSets& earlier,
                                     google::protobuf::Arena& arena, Findings& findings);

// For a run that is passed over. A later one may need its modules.
void keepModules(const WholeRun& run, ModuleCache& modules, ModuleSets& earlier,
                 Findings& findings);

// What an ordinary run's header says, in the terms of a merged one.
proto::Part summarizeHeader(const proto::Header& header);

}  // namespace pathprof
