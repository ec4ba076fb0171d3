// The units whose code is in one module of a link.
//
// With full LTO that is all of them. A ThinLTO back end has one, and the functions that it may
// inline from others. While the link optimises, their markers are numbered as one, each unit's
// after those of the last:
//
//     a.c   counters 0 to 39     f: count(7)                   f: count(7); count(42)
//     b.c   counters 40 to 49    g: count(42)      inlining    g: count(42)
//
// Afterwards each function goes back to its unit, which imports what it lacks (importer.h).
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <vector>

#include <llvm/IR/Module.h>

#include "pass/ir/unit.h"

namespace pathprof {

class LinkedUnits {
 public:
  // Gives each function its marked body. Returns null if the module has none.
  static std::unique_ptr<LinkedUnits> takeUp(llvm::Module& module);

  explicit LinkedUnits(llvm::Module& module) : module_(module) {}

  // A unit that has the function's mode, and the counters of all. Null if it has no markers.
  Unit* wholeFor(const llvm::Function& function);

  // Calls `lower` for each unit that the module is to define, while the module has no code but that
  // unit's. It must make a Unit from `saved`, and give that to `adopt` before anything else.
  using Adopt = llvm::function_ref<void(Unit& unit)>;
  void forEachUnit(llvm::function_ref<void(const Unit::Saved& saved, Adopt adopt)> lower);

 private:
  // A unit's first number of each kind.
  struct Bases {
    uint32_t counter = 0;
    uint32_t table = 0;
    uint32_t function = 0;
    uint32_t tag = 0;
  };

  struct Member {
    Unit::Saved saved;
    Bases bases;
    uint32_t kind;  // Only code of one kind can be inlined together.
    bool is_defined_here = false;
  };

  class Adoption;

  // Null for a record that cannot be read.
  Member* memberFor(const llvm::MDNode& record);
  void takeUp(llvm::Function& function, const llvm::MDNode& note, const Member& member);
  void keepKindsApart() const;
  const Member* memberOf(const llvm::Function& function) const;
  const Member& memberWith(uint32_t Bases::* kind, uint32_t number) const;

  llvm::Module& module_;
  std::deque<Member> members_;
  Bases ends_;
  llvm::DenseMap<const llvm::MDNode*, Member*> by_record_;
  llvm::DenseMap<const llvm::DIScope*, std::pair<const Member*, uint32_t>> scopes_;
  std::map<proto::Description::Mode, Unit> wholes_;
};

}  // namespace pathprof
