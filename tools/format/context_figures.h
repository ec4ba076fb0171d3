// The figures that the runtime measures for each calling context. Context in proto/profile.proto
// says what each one means.
//
// A figure that is added to the schema needs one line in the table below. It is then read,
// weighted, summed over runs, written to merged files, and is a member of each RecordedContext.
#pragma once

#include <algorithm>
#include <cstdint>

#include "proto/profile.pb.h"
#include "tools/base/saturating.h"

namespace pathprof {

// FIGURE(the field's name, how the values of two runs are combined)
#define PATHPROF_CONTEXT_FIGURES(FIGURE) \
  FIGURE(calls, Summed)                  \
  FIGURE(clocked_calls, Summed)          \
  FIGURE(clocked_ns, Summed)             \
  FIGURE(own_ticks, Summed)              \
  FIGURE(lent_ticks, Summed)             \
  FIGURE(ticks, Summed)                  \
  FIGURE(stalled_ns, Summed)             \
  FIGURE(off_cpu_ns, Summed)             \
  FIGURE(longest_ns, Greatest)           \
  FIGURE(leaky, Greatest)                \
  FIGURE(setup_ns, Summed)               \
  FIGURE(shared_off_cpu_ns, Summed)

struct ContextFigures {
#define PATHPROF_DECLARE(name, Rule) uint64_t name = 0;
  PATHPROF_CONTEXT_FIGURES(PATHPROF_DECLARE)
#undef PATHPROF_DECLARE

  void readFrom(const proto::Context& context) {
#define PATHPROF_READ(name, Rule) name = context.name();
    PATHPROF_CONTEXT_FIGURES(PATHPROF_READ)
#undef PATHPROF_READ
  }

  void writeTo(proto::Context& context) const {
#define PATHPROF_WRITE(name, Rule) context.set_##name(name);
    PATHPROF_CONTEXT_FIGURES(PATHPROF_WRITE)
#undef PATHPROF_WRITE
  }

  void add(const ContextFigures& other) {
#define PATHPROF_ADD(name, Rule) name = Rule::combine(name, other.name);
    PATHPROF_CONTEXT_FIGURES(PATHPROF_ADD)
#undef PATHPROF_ADD
  }

  // Gives the figures of `weight` runs like this one.
  void scale(uint64_t weight) {
#define PATHPROF_SCALE(name, Rule) name = Rule::scale(name, weight);
    PATHPROF_CONTEXT_FIGURES(PATHPROF_SCALE)
#undef PATHPROF_SCALE
  }

  struct Summed {
    static uint64_t combine(uint64_t a, uint64_t b) { return saturatingAdd(a, b); }
    static uint64_t scale(uint64_t value, uint64_t by) { return saturatingMultiply(value, by); }
  };

  struct Greatest {
    static uint64_t combine(uint64_t a, uint64_t b) { return std::max(a, b); }
    static uint64_t scale(uint64_t value, uint64_t /*by*/) { return value; }
  };
};

}  // namespace pathprof
