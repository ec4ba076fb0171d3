// What an overview says of a call tree, in terms of the user's own code: a library's time, and that
// of folded system headers, is put down to the function and the line that called for it.
#pragma once

#include <cstdint>
#include <vector>

#include "tools/model/profile.h"

namespace pathprof {

// The innermost of the user's frames that has a time of its own, and its line.
struct Caller {
  FunctionId function = kNone;
  SourceLine site;

  auto operator<=>(const Caller&) const = default;
};

struct Work {
  FunctionId function = kNone;
  Time self;
  Time in_libraries;  // Not counting what those called back.

  uint64_t cpuNs() const { return saturatingAdd(self.cpu_ns, in_libraries.cpu_ns); }
};

struct LibraryWork {
  FunctionId function = kNone;
  Time self;
  Caller top_caller;
  double top_share = 0;  // Of the CPU time.
};

struct Wait {
  enum class In : uint8_t { kCall, kOwnCode, kOutside };

  In in = In::kCall;
  FunctionId callee = kNone;  // As the user called it. In own code, the function that lost most.
  Caller caller = {};
  uint64_t ns = 0;
  Count calls = {};
};

// Each has the greatest first. All CPU time is in one Work, but for the probes' and that with none
// of the user's frames on the stack.
std::vector<Work> workByFunction(const Profile& profile, const CallTree& tree);
std::vector<LibraryWork> workInLibraries(const Profile& profile, const CallTree& tree);

// All waiting in these threads is in one Wait.
std::vector<Wait> waitsOf(const Profile& profile, const std::vector<const ThreadProfile*>& threads);

}  // namespace pathprof
