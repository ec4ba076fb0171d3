// The command pathprof-merge.
#pragma once

namespace pathprof {

// Returns the exit status.
int runMerge(int argc, char** argv);

}  // namespace pathprof
