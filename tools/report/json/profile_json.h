// --json. docs/json.md is the reference.
#pragma once

#include <iosfwd>

#include "tools/model/profile.h"
#include "tools/report/selection/view_options.h"

namespace pathprof {

// The summary, functions and threads, and a section for each view that the options ask for.
void printJson(const Profile& profile, const ViewOptions& options, std::ostream& out);

}  // namespace pathprof
