// A build with -ffile-prefix-map keeps its folder out of the names of static functions, but clang
// looks them up by the path as it was typed. So the export must put the folder back.
#pragma once

#include <string>
#include <vector>

#include "tools/model/profile.h"
#include "tools/pgo/static_names.h"

namespace pathprof {

// Returns `asked`, unless that is to rename nothing. Then each mapped source is named by where it
// is found. If one is not found, all are named by their base names, and a warning is added.
StaticNaming undoPrefixMaps(const Profile& profile, const StaticNaming& asked,
                            std::vector<std::string>& warnings);

}  // namespace pathprof
