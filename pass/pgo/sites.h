// Turns clang's PGO intrinsics into a function's Pgo description.
//
// A block's count follows from the path or edge counts, so its intrinsic is only noted. Selects and
// values are not in the graph, and get markers of their own.
#pragma once

#include <algorithm>
#include <bit>

#include "pass/ir/function_graph.h"
#include "pass/ir/unit.h"

namespace pathprof {

void describePgoSites(Unit& unit, llvm::Function& function, FunctionGraph& graph);

// Removes the intrinsics and their names from the whole module.
void removePgoSites(llvm::Module& module);

inline constexpr unsigned kSizeClasses = 22;
inline constexpr uint64_t kLargestSize = 513;  // The last class holds this and all above.

// As Pgo.size_counters.
constexpr uint8_t sizeClass(uint64_t size) {
  if (size <= 8) return size;
  const unsigned power = std::bit_width(std::min(size, kLargestSize) - 1);
  return 2 * power + (size == uint64_t{1} << power && size < kLargestSize ? 2 : 1);
}
static_assert(sizeClass(9) == 9 && sizeClass(16) == 10 && sizeClass(17) == 11);
static_assert(sizeClass(512) == 20 && sizeClass(1024) == kSizeClasses - 1);

}  // namespace pathprof
