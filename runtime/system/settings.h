// The run-time settings, read once from the environment.
#pragma once

#include <stdint.h>

namespace pathprof::rt {

inline constexpr uint32_t kRateUnset = UINT32_MAX;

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
  uint64_t every_ns;  // PATHPROF_EVERY, or 0.
  uint32_t rate_ppm;  // PATHPROF_RATE in millionths, or kRateUnset.
};

extern Settings settings;

// Only `secure` and `seccomp`, which say what system calls the rest may make.
void readFirstSettings();
void readSettings();

// Returns null for a variable that is unset or empty.
const char* variable(const char* name);

}  // namespace pathprof::rt
