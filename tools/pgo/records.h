// Rebuilds the records that clang's -fprofile-generate would have written. See Pgo in module.proto.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "tools/model/profile.h"

namespace pathprof {

struct ValueCount {
  uint64_t value = 0;
  uint64_t count = 0;
};

using ValueSite = std::vector<ValueCount>;

// One unit's copy of a function. Copies that agree in name and hash are to be summed.
struct PgoRecord {
  std::string name;
  uint64_t hash = 0;
  std::vector<uint64_t> counters;
  std::vector<ValueSite> call_sites;  // The values are hashes of the targets' names.
  std::vector<ValueSite> size_sites;
  bool exact = true;           // False if the function was left by exit, longjmp or an exception.
  std::string directory = {};  // Where it was compiled, if it is another unit's function.
};

struct UnitRecords {
  std::string directory;  // Where the compiler ran.
  std::vector<PgoRecord> records;
  std::vector<std::string> left_to_clang;  // The names of the functions that were given no record.
};

// The records of some of the profile's units, with those of functions that never ran: they tell
// clang which code is cold. In mode LIGHT a function that was not seen may have run. It gets such a
// record only on good evidence. With none, clang optimises it as it would without PGO.
std::vector<UnitRecords> pgoRecords(const Profile& profile, std::span<const uint32_t> units);

}  // namespace pathprof
