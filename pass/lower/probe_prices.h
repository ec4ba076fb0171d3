// Says in a body's description how many instructions the pass adds to each frame, and how to tell
// how often they run. With that, the reader takes the probes' cost out of each function's time.
#pragma once

#include "pass/ir/unit.h"
#include "pass/lower/lower_markers.h"

namespace pathprof {

// The markers must be in their final places.
void priceProbes(Unit& unit, const FramePlans& plans);

// Only Description.bulk_counters, which mode `light` needs too.
void listBulkCounters(Unit& unit, const FramePlans& plans);

}  // namespace pathprof
