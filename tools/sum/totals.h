// Everything that a number of runs recorded, summed for each set of modules that was run. It is
// what a merged file holds, and reports choose from it. Adding is associative and commutative.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tools/format/run_decoder.h"
#include "tools/sum/count_sum.h"
#include "tools/sum/object_sum.h"
#include "tools/sum/thread_sum.h"
#include "tools/sum/timing_sum.h"

namespace pathprof {

struct Extras {
  std::map<std::string, uint64_t> notes;            // How often each was met,
  std::map<std::string, uint64_t> unknown_packets;  // and likewise, as encoded fields of Profile.

  void add(const Extras& other);
};

struct PartSum {
  proto::Part summary;  // Without its `modules`.
  ModuleSet modules;
  std::map<uint64_t, CountSum> counts;  // By module.
  ThreadSum threads;
  ObjectSum objects;
  TimingSum timings;
  Extras extras;
  bool has_merged_runs = false;

  void add(PartSum other);
  Extras allExtras() const;  // With the notes on what the sum itself left out.
};

// A merge copies the packets that it does not know, and a later reader needs a schema to name them.
// The greatest of these is kept, over the runs that have such packets.
struct WriterSchema {
  uint32_t minor_version = 0;
  std::string writer_version;
  std::string schema;

  auto operator<=>(const WriterSchema&) const = default;
};

struct Totals {
  std::map<std::vector<uint64_t>, PartSum> parts;  // By the ids of their modules.
  Extras extras;
  std::optional<WriterSchema> writer_schema;

  void add(Totals other);
};

// Returns the sum that the part went into.
PartSum& addPart(Totals& totals, const DecodedPart& part, uint64_t weight);

// Adds only what was run and when, so that it has its say in which build is the newest.
void addIdentity(Totals& totals, const DecodedPart& part);

void addExtras(Extras& extras, const DecodedExtras& decoded);
void addUnknownPacket(Extras& extras, const RawPacket& packet);

// To be called for each run that has unknown packets.
void addWriterSchema(Totals& totals, const Origin& origin);

}  // namespace pathprof
