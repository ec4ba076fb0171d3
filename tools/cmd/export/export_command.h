// pathprof-export: converts profiles to other tools' formats.
#pragma once

namespace pathprof {

// Returns the exit status.
int runExport(int argc, char** argv);

}  // namespace pathprof
