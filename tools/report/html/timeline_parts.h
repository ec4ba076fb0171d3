// The page's timeline.
#pragma once

#include "tools/model/profile.h"
#include "tools/report/html/page_writer.h"

namespace pathprof {

// Adds the part "timeline", if the profile has a trace. Returns whether it has.
bool addTimelinePart(const Profile& profile, bool show_system, PageWriter& page);

}  // namespace pathprof
