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
  bool has_file;        // PATHPROF_FILE is set.
  Choice seccomp;       // PATHPROF_SECCOMP
  Choice signals;       // PATHPROF_SIGNALS
  uint64_t tree_bytes;  // PATHPROF_TREE_KB: the cap on each thread's call tree.
  uint64_t
      trace_bytes;  // PATHPROF_TRACE_KB: the size of each thread's ring. 0 without PATHPROF_TRACE.
  const char* clock;  // PATHPROF_CLOCK, or null. It is good only while the process starts.
};

extern Settings settings;

// Only `secure` and `seccomp`, which say what system calls the rest may make.
void readFirstSettings();
void readSettings();

// Names the profile as __llvm_profile_set_filename does. Null stands for the default.
void setProfileName(const char* name);

const char* hostName();

// The profile's absolute path, from PATHPROF_FILE and the folder in which the process began.
void profilePath(uint32_t pid, Path& path);

}  // namespace pathprof::rt
