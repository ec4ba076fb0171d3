// Runs a Program on the fake machine as its instrumented code would, by the protocol at the top of
// runtime/abi/abi.h, with the real runtime behind it.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "test/unit/runtime/record/fake_machine.h"
#include "test/unit/runtime/record/random_program.h"

namespace pathprof::fake {

struct Conditions {
  Hardware hardware = {};
  uint64_t run_ns = 200 * kMillisecond;
  uint64_t tree_bytes = uint64_t{32} << 20;
  std::function<void(Machine&)> halfway = nullptr;
  bool chooses_all = false;  // As PATHPROF_CLOCK=* and PATHPROF_TRACE=1.
};

// Of the calls that ended, with their callees.
struct CallLengths {
  uint64_t calls = 0, total_ns = 0, longest_ns = 0;
};

struct Outcome {
  std::string profile;       // The bytes of its file.
  std::vector<Truth> truth;  // For each routine.
  uint64_t wall_ns = 0;
  uint64_t readings = 0;
  std::vector<CallLengths> lengths = {};                                    // For each routine.
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> routine_of_frame = {};  // By body and slot.
};

Outcome play(const Program& program, const Conditions& conditions, uint64_t seed);

}  // namespace pathprof::fake
