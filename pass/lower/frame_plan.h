// Decides which frames and calls of a compiled function get slots, describes them as a Body, and
// lays them out in its node.
#pragma once

#include <cstdint>
#include <vector>

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/PassManager.h>

#include "pass/ir/inlining.h"
#include "pass/ir/repetition.h"
#include "pass/ir/unit.h"

namespace pathprof {

struct FramePlan {
  enum class Action : uint8_t {
    kEnter,  // The marker of an inlined frame.
    kLeave,
    kCall,    // What it takes depends on the slot's kind.
    kLand,    // A landing pad, in the slot's frame.
    kReturn,  // By a return or by an exception.
  };

  // How much code an external or indirect call is worth.
  enum class CallForm : uint8_t {
    kShort,      // All is left to the stub.
    kPastTimed,  // It skips the stub if the callee has timers.
    kInline,     // It also keeps a library's frame, or finds the latest target, by itself.
  };

  struct Event {
    Action action;
    llvm::Instruction* instruction;
    uint32_t slot;
    Repetition repetition = Repetition::kInLoop;
    bool is_tail_call = false;

    CallForm form = CallForm::kShort;
  };

  // The slot of the innermost frame that holds the code at `location`.
  uint32_t frameAround(const llvm::DILocation* location) const;

  uint32_t function = 0;
  uint32_t body = 0;
  bool restores_cursor = false;  // It makes calls, and code without timers might call it.
  std::vector<Event> events;     // In the order of the code.

  llvm::DenseMap<InlinedCopy, uint32_t> inlined_frames;  // The slot of each.
  std::vector<uint8_t> busy;  // For each frame: what abi::Frame::busy is while it is the innermost.
  std::vector<abi::SlotShape> shapes;
  uint32_t node_size = 0;
};

// What abi::SlotShape::symbol is for a function of that name. It is never 0.
uint32_t symbolHash(llvm::StringRef name);

// The frame markers that it does not plan for are turned into plain counts.
FramePlan planFrames(Unit& unit, llvm::Function& function,
                     llvm::ArrayRef<llvm::CallInst*> tail_calls, bool has_unknown_callers,
                     llvm::FunctionAnalysisManager& analyses);

}  // namespace pathprof
