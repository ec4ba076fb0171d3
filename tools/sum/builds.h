// Sorts sets of modules into builds, and builds into programs.
//
// Modules are compared by their fingerprints, which a change of folder leaves alone. A program is
// an executable's path, and paths that ran the very same fingerprints are copies of one program.
// Two of its sets of modules are one build unless they differ in one source file, or each has a
// unit of the executable that the other lacks. So with a library that is only sometimes loaded,
//
//   {main.c#1}  {main.c#1, plugin.c#2}    are one build, and
//   {main.c#1, plugin.c#3}                is another.
//
// The newest build is the one that was run last.
#pragma once

#include <cstdint>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "tools/sum/recording.h"
#include "tools/sum/totals.h"

namespace pathprof {

struct Build {
  std::vector<PartSum*> parts;
  size_t program = 0;  // The same for builds of one program.
  size_t age = 0;      // How many builds of its program are newer.
};

// The newest first.
std::vector<Build> findBuilds(Totals& totals);

// By the id of each module of `builds`, which are the newest first.
absl::flat_hash_map<uint64_t, Lineage> findLineages(const std::vector<Build>& builds);

}  // namespace pathprof
