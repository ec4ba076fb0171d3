// Markers and tags name counters, tables, functions and calls by their numbers in one unit. Where
// code moves from unit to unit, the numbers must change.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include <llvm/IR/Function.h>

namespace pathprof {

// Each gives the new number for an old one. The counters of one graph must all move alike.
struct Renumbering {
  // Nothing for a counter that the code cannot really add to. Its marker is removed.
  std::function<std::optional<uint32_t>(uint32_t counter)> counter;

  std::function<uint32_t(uint32_t first_entry)> table;

  // `runs_graph` is false for a pre-inlined copy, whose blocks are part of another graph.
  std::function<uint32_t(uint32_t function, bool runs_graph)> function;

  std::function<uint32_t(uint32_t tag)> tag;
};

void renumber(llvm::Function& function, const Renumbering& numbers);

}  // namespace pathprof
