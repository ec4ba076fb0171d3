// pathprof-diff.
#include "tools/cmd/diff/diff_command.h"

int main(int argc, char** argv) { return pathprof::runDiff(argc, argv); }
