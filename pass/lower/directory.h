// Makes a unit's directory (runtime/abi/directory.h), by which PATHPROF_CLOCK finds frames by name.
//
// It also says which counters show the paths of one call of a frame. For a function's own frame,
// the runtime compares them at the call's two ends. An inlined frame's last path can end after the
// call, so there it waits until the next call of that function in that graph begins. The answer is
// then right only if all the copies have frames, and no path runs through two of them.
#pragma once

#include <string>

#include "pass/ir/unit.h"
#include "pass/lower/lower_markers.h"

namespace pathprof {

// The counts must have been joined.
std::string makeDirectory(Unit& unit, const FramePlans& plans);

}  // namespace pathprof
