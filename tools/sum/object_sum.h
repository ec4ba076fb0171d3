// The union of what runs say about their executables and shared libraries, by name.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "tools/format/run_decoder.h"
#include "tools/format/run_writer.h"
#include "tools/sum/recording.h"

namespace pathprof {

class ObjectSum {
 public:
  void add(const proto::SharedObject& object);
  void add(const ObjectSum& other);

  void writeTo(RunWriter& writer) const;

  // An executable lists no modules. This gives it those that no library has, and must come before
  // the runs of other sets of modules are added.
  void giveRestToExecutables(const ModuleSet& modules);

  std::vector<RecordedObject> record(const absl::flat_hash_map<uint64_t, uint32_t>& index_of) const;

 private:
  struct Contents {
    std::set<uint64_t> modules;
    std::set<std::string> functions;
  };

  std::map<std::pair<std::string, bool>, Contents> objects_;  // By name, and if it is executable.
};

}  // namespace pathprof
