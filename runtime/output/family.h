// What the processes that descend by fork from one know of their profile, in a page that they
// share.
//
// Descriptions are most of a run, and a server that dumps or forks would repeat them without end.
// They can be left out if the file has them, but it may since have been rotated, emptied or
// replaced. So whoever writes them leaves a landmark: where that run ends, and its last bytes,
// which hold its checksum. A later writer looks for those bytes in the file that it is about to
// append to.
//
//   [modules, counts|crc] [modules, counts|crc] [counts] [counts] ...
//                       ^ landmark 0          ^ landmark 1
//
// There are two, so that later damage to one run costs no other. The page is only a hint, and needs
// no lock: a landmark that is stale or half written is not found, and the modules are written
// again.
#pragma once

#include <stdint.h>

#include "runtime/system/profile_path.h"

namespace pathprof::rt {

// Before the first fork.
void startFamily();

// The landmarks of one set of modules in one file.
class Landmarks {
 public:
  Landmarks() = default;
  Landmarks(uint64_t sum_of_ids, Path& path);

  // Whether there is anything to look for.
  bool exist() const;

  // `file` is open for reading.
  bool areAllIn(long file);

  // Takes the place of one that was missing. `run_end` is the end of what was just written to
  // `file`.
  void add(long file, const char* run_end);

 private:
  uint64_t key_ = 0;
  unsigned missing_ = 0;
};

// Says whether this process has counts that it failed to write, and may have no other chance to.
void setLosingCounts(bool is_losing);

bool isRelativeLosingCounts();

// In a child of fork.
void forgetParentsLoss();

}  // namespace pathprof::rt
