// The part "latency" of a report.
#pragma once

#include "tools/model/shown_names.h"
#include "tools/paths/path_model.h"
#include "tools/report/html/page_writer.h"

namespace pathprof {

// Returns whether there was anything to add.
bool addLatencyPart(PathModel& model, ShownNames& names, PageWriter& page);

}  // namespace pathprof
