// pathprof-merge.
#include "tools/cmd/merge/merge_command.h"

int main(int argc, char** argv) { return pathprof::runMerge(argc, argv); }
