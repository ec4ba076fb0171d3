// --group-by: the file, folder, class, namespace or library that each function belongs to.
#pragma once

#include <string>
#include <vector>

#include "tools/shape/shape.h"

namespace pathprof {

// Whether folded functions are one group, or are named as they would be with --system=show.
enum class SystemCode : uint8_t { kAsInProfile, kShown };

// By function. It is empty for those that are not code, which no group takes in.
std::vector<std::string> groupNames(const Profile& profile, Grouping by,
                                    SystemCode system = SystemCode::kAsInProfile);

// Adds a stand-in for each group, with its members and their calls. Returns the function that each
// one's frames are to be shown as.
std::vector<FunctionId> addGroups(Profile& profile, Grouping by);

}  // namespace pathprof
