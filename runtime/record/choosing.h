// Finds the frames that PATHPROF_CLOCK names, in each unit's directory (abi/directory.h).
#pragma once

#include "runtime/abi/abi.h"
#include "runtime/abi/journal.h"

namespace pathprof::rt {

// `list` is the variable's value, or null.
void readGlobs(const char* list);

// Before any of the unit's code has a node.
void chooseFrames(const abi::Unit& unit);

// For the record of a function's own or inlined frame. Null if it was not chosen.
const ChosenFrame* chosenFrameOf(const abi::Record& frame);

// Tells the user of each glob that can clock nothing, and why.
void complainOfGlobs();

}  // namespace pathprof::rt
