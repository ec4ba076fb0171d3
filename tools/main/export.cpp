// pathprof-export.
#include "tools/export/command.h"

int main(int argc, char** argv) { return pathprof::runExport(argc, argv); }
