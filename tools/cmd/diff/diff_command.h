// The command pathprof-diff.
#pragma once

namespace pathprof {

// Returns the exit status.
int runDiff(int argc, char** argv);

}  // namespace pathprof
