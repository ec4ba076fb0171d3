// Unpacks and checks each module's description once, however many runs and threads meet it.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <string>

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
};

class ModuleCache {
 public:
  // The result lives as long as the cache. `unknowns` gains those of a module not met before.
  absl::StatusOr<const KnownModule*> intern(const proto::Module& module, UnknownItems& unknowns);

 private:
  std::mutex mutex_;
  absl::flat_hash_map<uint64_t, std::unique_ptr<KnownModule>> modules_;
};

}  // namespace pathprof
