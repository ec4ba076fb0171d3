// pathprof-export.
#include "tools/cmd/export/export_command.h"

int main(int argc, char** argv) { return pathprof::runExport(argc, argv); }
