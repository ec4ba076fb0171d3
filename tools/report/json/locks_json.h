// The section of the JSON report that --locks adds.
#pragma once

#include "tools/report/json/json_writer.h"
#include "tools/report/selection/view_options.h"

namespace pathprof {

void writeLocks(JsonWriter& json, const Profile& profile, const ViewOptions& options);

}  // namespace pathprof
