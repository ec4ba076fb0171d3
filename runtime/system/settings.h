// The run-time settings, read once from the environment.
#pragma once

#include <stdint.h>

#include "runtime/base/text.h"

namespace pathprof::rt {

using Path = Text<4096>;

enum class Choice : uint8_t { kUnset, kOff, kOn };

struct Settings {
  bool secure;          // Setuid or the like, so the environment was ignored.
  bool live;            // PATHPROF_LIVE
  Choice signals;       // PATHPROF_SIGNALS
  uint64_t tree_bytes;  // PATHPROF_TREE_KB: the cap on each thread's call tree.
};

extern Settings settings;

void readSettings();

const char* hostName();

// The profile's absolute path, from PATHPROF_FILE and the folder in which the process began.
void profilePath(uint32_t pid, Path& path);

}  // namespace pathprof::rt
