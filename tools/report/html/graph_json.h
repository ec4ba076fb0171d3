// A function's graph and paths, as the path explorer reads them.
#pragma once

#include <cstdint>
#include <span>

#include "tools/model/profile.h"
#include "tools/report/json/json_writer.h"

namespace pathprof {

// Writes the fields of an object. It has the most frequent paths, and those at the indices `also`
// of `variant.counts.paths`.
void writeGraph(JsonWriter& json, const Profile& profile, const Variant& variant,
                std::span<const uint32_t> also);

}  // namespace pathprof
