// The sum of one module's counts. It holds only those that are not 0.
#pragma once

#include <cstdint>
#include <tuple>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "proto/profile.pb.h"
#include "tools/sum/recording.h"

namespace pathprof {

class CountSum {
 public:
  // `estimates` are those of a module of mode LIGHT.
  void add(const proto::Counts& counts, uint64_t weight,
           const proto::Estimates* estimates = nullptr);
  void add(CountSum other);

  bool empty() const { return plain_.empty() && keyed_.empty(); }

  // Both sort the counts. `module` must have its description.
  void writeTo(proto::Counts& counts) const;
  void writeTo(RecordedModule& module) const;

 private:
  std::vector<KeyedCount> sortedKeyed() const;

  absl::flat_hash_map<uint32_t, uint64_t> plain_;
  absl::flat_hash_map<std::tuple<uint32_t, uint64_t, uint64_t>, uint64_t> keyed_;
};

}  // namespace pathprof
