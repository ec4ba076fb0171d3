// Unpacks and checks each module's description once, however many runs and threads meet it.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <absl/status/statusor.h>

#include "proto/module.pb.h"
#include "proto/profile.pb.h"
#include "tools/format/unknown_items.h"

namespace pathprof {

struct KnownModule {
  uint64_t id = 0;
  std::string packed;  // The description as the file had it.
  std::shared_ptr<const proto::Description> description;
  absl::flat_hash_map<uint32_t, uint64_t> paths_of_table;  // For each keyed table of paths.

  // What each context is checked against, packed more tightly than in the description. The slots of
  // body n are those from first_slots[n] up to first_slots[n + 1].
  std::vector<uint32_t> first_slots = {0};
  std::vector<bool> slot_is_frame;
};

class ModuleCache {
 public:
  // The result lives as long as the cache. `unknowns` gains those of a module not met before.
  absl::StatusOr<const KnownModule*> intern(uint64_t id, std::string_view packed,
                                            UnknownItems& unknowns);

 private:
  std::mutex mutex_;
  absl::flat_hash_map<uint64_t, std::unique_ptr<KnownModule>> modules_;
};

}  // namespace pathprof
