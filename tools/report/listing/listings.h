// What a profile holds, by run, dump or packet: pathprof-show's --runs, --dumps and --packets.
#pragma once

#include <iosfwd>
#include <vector>

#include <absl/status/statusor.h>

#include "tools/load/load.h"

namespace pathprof {

enum class ListingFormat { kText, kJson };

// Each writes its listing to `out`, and returns the notices for standard error.
absl::StatusOr<std::vector<Notice>> listRuns(const std::vector<Input>& inputs,
                                             const ReadOptions& options, ListingFormat format,
                                             std::ostream& out);
absl::StatusOr<std::vector<Notice>> listDumps(const std::vector<Input>& inputs,
                                              const ReadOptions& options, ListingFormat format,
                                              std::ostream& out);
absl::StatusOr<std::vector<Notice>> listPackets(const std::vector<Input>& inputs,
                                                const ReadOptions& options, ListingFormat format,
                                                std::ostream& out);

}  // namespace pathprof
