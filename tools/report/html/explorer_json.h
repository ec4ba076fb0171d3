// A function's graphs and paths, as the path explorer reads them.
#pragma once

#include <cstddef>
#include <span>

#include "tools/paths/source_paths.h"
#include "tools/report/json/json_writer.h"

namespace pathprof {

// Writes the fields of an object. It has the commonest and the costliest paths, and any of
// `hot_paths`. Returns how many paths ran.
size_t writeExplorer(JsonWriter& json, PathModel& model, FunctionId id,
                     std::span<const HotPath> hot_paths);

}  // namespace pathprof
