// Makes bitcode that is right whether or not the linker loads the plugin.
//
// Markers are best lowered after the link's optimisation, but a compilation cannot know how its
// object will be linked. So each function has two bodies, behind a test that always holds:
//
//     f() {
//       if (llvm.is.constant(0)) { the lowered body } else { gate(); the body with its markers }
//     }
//
// Without the plugin, the link folds the test and never looks at the markers. With it, the test is
// first made false. No other unit can tell which was done, so ThinLTO's cache may mix the two.
//
// ThinLTO copies only small functions between units, and none with two bodies is small. So there a
// small function's lowered body is a function of its own, its *twin*, to which it jumps.
#pragma once

#include <vector>

#include <llvm/IR/Instructions.h>
#include <llvm/IR/ValueHandle.h>

#include "pass/ir/unit.h"
#include "pass/link/notes.h"

namespace pathprof {

// False if the module must be lowered once and for all.
bool canHaveTwoBodies(const llvm::Module& module);

// In a compilation: copies of the functions' bodies as they are before lowering.
class MarkedBodies {
 public:
  // The copies are functions of the module that no pass optimises.
  MarkedBodies(Unit& unit, bool is_thin);

  std::vector<llvm::Function*> copies() const;

  // Once the unit is lowered: puts each copy into its function.
  void join(llvm::Function& constructor);

 private:
  struct Body {
    llvm::WeakVH function;
    llvm::Function* copy;
    llvm::AttributeList attributes;
    ScopeIndices scopes;
    bool gets_twin;

    // Each table of its labels' addresses, and one that has those of the copy's labels.
    std::vector<std::pair<llvm::WeakTrackingVH, llvm::GlobalVariable*>> tables;
  };

  using Twins = llvm::DenseMap<const llvm::Function*, llvm::Function*>;

  void addBody(llvm::Function& function);
  Twins addTwins() const;
  void joinBody(const Body& body, llvm::Function* twin, llvm::MDNode& record) const;
  void stateWhatIsKnown(llvm::Function& function) const;

  Unit& unit_;
  const bool is_thin_;
  std::vector<Body> bodies_;
  Unit::Saved saved_;
};

// At the link: the beginning of a marked body.
class Gate {
 public:
  static std::vector<Gate> allIn(llvm::Module& module);

  llvm::Function& function() const { return *call_->getFunction(); }
  const llvm::MDNode& note() const;

  // Leaves the function with its marked body. The gate is then gone.
  void open() const;

 private:
  explicit Gate(llvm::CallInst& call) : call_(&call) {}

  llvm::CallInst* call_;
};

// The record of the unit that this constructor registers as it was lowered. Null for any other
// function.
const llvm::MDNode* recordOfConstructor(const llvm::Function& function);
void emptyConstructor(llvm::Function& constructor);

}  // namespace pathprof
