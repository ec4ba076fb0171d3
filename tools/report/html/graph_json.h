// A function's graph and paths, as the path explorer reads them.
#pragma once

#include <cstdint>
#include <span>

#include <nlohmann/json_fwd.hpp>

#include "tools/model/profile.h"

namespace pathprof {

// It has the most frequent paths, and those at the indices `also` of `variant.counts.paths`.
nlohmann::json graphJson(const Profile& profile, const Variant& variant,
                         std::span<const uint32_t> also);

}  // namespace pathprof
