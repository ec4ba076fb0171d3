// Which units of a profile can guide a release build, and what that build must be given to match.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <absl/status/statusor.h>

#include "tools/model/profile.h"

namespace pathprof {

struct ReleaseBuild {
  std::vector<uint32_t> units;     // Indices into Profile::units.
  std::string compiler;            // Such as "clang 19.1.7 at -O2".
  std::vector<std::string> flags;  // Besides -fprofile-use.
  std::vector<std::string> warnings;
};

// Fails if no unit is of use.
absl::StatusOr<ReleaseBuild> planReleaseBuild(const Profile& profile, bool static_basenames);

}  // namespace pathprof
