// The units of mode `light` that have run, and which functions poll for themselves.
#pragma once

#include <stdint.h>

#include "runtime/abi/light.h"

namespace pathprof::rt {

// A copy, which outlives the library that it came in.
struct KnownUnit {
  uint64_t key;  // The unit's id.
  KnownUnit* children[2];
  abi::Unit unit;
  const uint32_t* bodies;
  uint32_t body_count;

  const abi::Body& body(uint32_t index) const {
    return *reinterpret_cast<const abi::Body*>(reinterpret_cast<const char*>(bodies) +
                                               bodies[index]);
  }
};

// For a unit that is attached.
void learnUnit(const abi::LightUnit& light);

// Returns null if the mark is not that of a body of a known unit.
const KnownUnit* unitOf(const abi::BodyMark& mark);

// Whether a known unit defines a function whose name has this abi::symbolHash.
bool isPollingSymbol(uint32_t symbol);

// Whether the function at `address` is of mode `light`.
bool isPollingFunction(uintptr_t address);

// Spares the unit its polls around calls to the functions of the units that are known by now.
void openGates(abi::LightUnit& light);

// A call through a pointer is spared them until it is seen to reach a function that does not poll.
void seeTarget(abi::Gate& gate, uintptr_t address);

}  // namespace pathprof::rt
