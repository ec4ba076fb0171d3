// Lets a burst begin and end inside a loop, which may never return.
//
// Such a function has both copies of its code. They share one block at the head of each loop that
// counts something, and go their own ways from there:
//
//     head:  if (--burst > 0) goto fast;
//            if (!goesOn(burst)) burst = light(kLoop);
//            if (burst > 0) goto fast; else goto counting;
//
// So each loop still has one head, and the code generator still knows it for a loop. An innermost
// one first gets an outer head to share. Its fast copy is then a loop by itself, as in a plain
// build. A cycle with several ways in counts as a loop too, and any one of those as its head.
//
// The checks cut a call into stretches, of which bursts are a sample. So the two copies must come
// to the runtime at the very same places.
//
// A computed goto has the addresses of the fast copy. So it is shared too, and is a check. The copy
// that counts finds its own block by comparing the address with each of those.
#pragma once

#include <vector>

#include <llvm/Transforms/Utils/ValueMapper.h>

#include "pass/light/light_globals.h"

namespace pathprof {

// Whether the function may have a second copy of its code.
bool canBeCopied(const llvm::Function& function);

class LoopChecks {
 public:
  // Finds the loops that need a check. Without `copies`, there is only the code that counts.
  LoopChecks(const LightGlobals& globals, const FramePlan& plan, llvm::Function& function,
             bool copies);

  bool empty() const { return checks_.empty(); }

  // Adds the checks, and the copy that counts. `burst` is a variable. `start` is the first block
  // that is to be copied, and the function's others come after it. `copies` gets what stands for
  // each value in that copy. It has no way in from the entry yet.
  void add(llvm::AllocaInst& burst, llvm::BasicBlock& start, llvm::ValueToValueMapTy& copies);

  // Once it has: makes each use take the value of whichever copy ran.
  void joinValues(const llvm::ValueToValueMapTy& copies) const;

 private:
  struct Check {
    llvm::BasicBlock* head;
    uint32_t frame;
    bool is_goto = false;
    bool is_outermost = false;
    bool is_innermost = false;
    llvm::SmallVector<llvm::BasicBlock*, 2> entries = {}, latches = {};
    llvm::BasicBlock* again = nullptr;  // The back edge of an innermost loop.
  };

  void addOuterHead(Check& check) const;
  void copyBlocks(llvm::BasicBlock& start, llvm::ValueToValueMapTy& copies);
  llvm::BasicBlock* addChoice(const Check& check, llvm::BasicBlock* fast,
                              llvm::BasicBlock* counting, uint64_t extra_trip_ns) const;
  void checkAtHead(const Check& check, llvm::ValueToValueMapTy& copies) const;
  void renewTrips(const Check& check, const llvm::ValueToValueMapTy& copies) const;
  void checkAtGoto(const Check& check, llvm::ValueToValueMapTy& copies) const;

  const LightGlobals& globals_;
  llvm::Function& function_;
  const bool has_copy_;
  llvm::AllocaInst* burst_ = nullptr;
  std::vector<Check> checks_;
  std::vector<llvm::Instruction*> copied_;
};

}  // namespace pathprof
