// What standard output is connected to.
#pragma once

#include <cstddef>

namespace pathprof {

// The default is a file or a pipe.
struct Terminal {
  bool interactive = false;
  bool colour = false;  // Never with NO_COLOR or TERM=dumb.
  size_t columns = 0;   // 0 for no limit.
  size_t rows = 0;
  bool hyperlinks = false;
};

Terminal standardOutputTerminal();

}  // namespace pathprof
