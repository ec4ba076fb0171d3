// pathprof-show.
#pragma once

namespace pathprof {

// Returns the exit status.
int runShow(int argc, char** argv);

}  // namespace pathprof
