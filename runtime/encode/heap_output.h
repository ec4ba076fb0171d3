// Gathers runs in memory, for the tools and the tests. The runtime cannot include this.
#pragma once

#include <cstdint>
#include <string>

#include "runtime/abi/state.h"
#include "runtime/encode/heap_pages.h"
#include "runtime/encode/run.h"

namespace pathprof::rt {

// An Output of RunEncoder.
struct HeapOutput {
  Process& process;
  std::string bytes = {};

  static bool hasModules(uint64_t /*sum_of_ids*/) { return false; }

  bool append(const Run<HeapPages>& run) {
    if (run.failed()) return false;
    bytes.append(run.wire.data(), run.wire.size());
    process.sequence++;
    return true;
  }
};

}  // namespace pathprof::rt
