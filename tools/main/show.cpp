// pathprof-show: reports a profile.
#include "tools/views/show_command.h"

int main(int argc, char** argv) { return pathprof::runShow(argc, argv); }
