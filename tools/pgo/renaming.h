// Applies a StaticNaming to records: to their names, and to the hashes of those names by which
// indirect calls know their targets.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "tools/pgo/records.h"
#include "tools/pgo/static_names.h"

namespace pathprof {

// Returns warnings.
std::vector<std::string> renameStatics(const StaticNaming& naming, std::span<UnitRecords> units);

}  // namespace pathprof
