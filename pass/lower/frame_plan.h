// Decides which frames and calls of a compiled function get slots, and describes them as a Body.
#pragma once

#include <cstdint>
#include <vector>

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Instructions.h>

#include "pass/ir/repetition.h"
#include "pass/ir/unit.h"

namespace pathprof {

struct FramePlan {
  enum class Action : uint8_t {
    kEnter,  // The marker of an inlined frame.
    kLeave,
    kCall,    // What it takes depends on the slot's kind.
    kLand,    // A landing pad, in the slot's frame.
    kUnwind,  // An exception leaves the function.
    kReturn,
  };

  struct Event {
    Action action;
    llvm::Instruction* instruction;
    uint32_t slot;
    Repetition repetition = Repetition::kInLoop;
    bool is_tail_call = false;
    uint32_t table = abi::kNoTable;  // Of an indirect call's targets, which its nodes count.
  };

  uint32_t function = 0;
  uint32_t body = 0;
  bool has_unknown_callers = true;  // Code without timers might call it.
  std::vector<Event> events;        // In the order of the code.
};

// The frame markers that it does not plan for are turned into plain counts.
FramePlan planFrames(Unit& unit, llvm::Function& function,
                     llvm::ArrayRef<llvm::CallInst*> tail_calls,
                     const llvm::TargetLibraryInfo& library);

}  // namespace pathprof
