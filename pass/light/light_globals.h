// The data that a unit of mode `light` has besides the usual: its abi::LightUnit, bodies and gates.
#pragma once

#include <llvm/ADT/MapVector.h>

#include "pass/light/poll_plan.h"

namespace pathprof {

// The functions that get polls, in the module's order.
using PollPlans = llvm::MapVector<llvm::Function*, std::vector<PollPoint>>;

class LightGlobals {
 public:
  LightGlobals(Unit& unit, const UnitGlobals& globals, const FramePlans& plans,
               const PollPlans& polls);

  const UnitGlobals& usual() const { return globals_; }
  llvm::GlobalVariable* light() const { return light_; }

  // The abi::Gate of a kGatedCall.
  llvm::Constant* gateOf(const FramePlan& plan, uint32_t slot) const {
    return gates_.lookup({plan.body, slot});
  }

 private:
  llvm::GlobalVariable* addBodies(const FramePlans& plans, const PollPlans& polls) const;
  llvm::GlobalVariable* addGates(const FramePlans& plans, const PollPlans& polls);

  const UnitGlobals& globals_;
  llvm::LLVMContext& context_;
  llvm::GlobalVariable* light_;
  llvm::DenseMap<std::pair<uint32_t, uint32_t>, llvm::Constant*> gates_;
};

}  // namespace pathprof
