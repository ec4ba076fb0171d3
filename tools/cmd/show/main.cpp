// pathprof-show: reports a profile.
#include "tools/cmd/show/show_command.h"

int main(int argc, char** argv) { return pathprof::runShow(argc, argv); }
