// Establishes what recording.h promises of a Description.
#pragma once

#include <absl/status/status.h>

#include "proto/module.pb.h"
#include "tools/format/unknown_items.h"

namespace pathprof {

// Fails with DataLoss if the description contradicts itself, and with ResourceExhausted past a
// limit. Each unknown enum value is noted, and replaced by the known one that claims the least.
absl::Status checkDescription(proto::Description& description, UnknownItems& unknowns);

}  // namespace pathprof
