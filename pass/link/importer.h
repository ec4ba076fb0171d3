// Copies from one unit's description into another's what the code that was inlined there needs.
//
// The copy of a function counts in the unit that runs it, with counters of its own, so that code
// finds all its counters in one place. The reader adds the copies up, as it does those of an inline
// function. A function is copied without its graph for as long as it is only named.
#pragma once

#include <cstdint>
#include <optional>

#include <llvm/ADT/DenseMap.h>

#include "pass/ir/unit.h"

namespace pathprof {

// Each function takes a number in the unit `from`, and returns that in the unit `to`.
class Importer {
 public:
  Importer(const Unit::Saved& from, Unit& to) : from_(from), to_(to) {}

  uint32_t function(uint32_t index, bool with_graph);
  std::optional<uint32_t> counter(uint32_t counter);
  uint32_t table(uint32_t first_entry);
  uint32_t tag(uint32_t tag);
  uint32_t file(uint32_t index) { return to_.file(from_.description.files(index)); }

  // After the last of those.
  void copyHosts();

 private:
  class GraphCopier;

  uint32_t entry(uint32_t index);
  void addGraph(uint32_t index);
  uint32_t location(uint32_t location);
  uint32_t decision(uint32_t index);
  void translate(proto::Span& span);

  const Unit::Saved& from_;
  Unit& to_;
  uint32_t origin_ = 0;  // As in Function.origin.
  llvm::DenseMap<uint32_t, uint32_t> functions_, locations_, decisions_, tags_;
  llvm::DenseMap<uint32_t, Unit::Space> graph_begins_;  // By the function's old index.
};

}  // namespace pathprof
