// Says which slots the calls of each graph have become, so that the reader can take their counts
// from the call trees. place/cut_points.h says what for.
#pragma once

#include "pass/lower/lower_markers.h"

namespace pathprof {

// It also removes the calls' tags.
void findCallSlots(Unit& unit, const FramePlans& plans);

}  // namespace pathprof
