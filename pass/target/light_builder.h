// Builds the instructions of mode `light` that depend on the processor. runtime/abi/light.h says
// what they are for.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "pass/target/machine.h"
#include "runtime/abi/light.h"

namespace pathprof {

class LightBuilder : public MachineBuilder {
 public:
  // `light` is the unit's abi::LightUnit.
  LightBuilder(llvm::Instruction* before, llvm::Value* light)
      : MachineBuilder(before), light_(light) {}

  // These add rules to the function's unwind table, and no instruction.
  void markBody(abi::BodyMark mark);
  void markSlot(uint32_t slot);

  // Whether the tick is another than the thread's stamp.
  llvm::Value* hasTicked() { return processor().hasTicked(*this, light_); }

  // The same, with what it has loaded on the way.
  using Reading = TickReading;
  Reading readTick() { return processor().readTick(*this, light_); }

  // Whether the countdown has run out.
  llvm::Value* countDown(const Reading& reading) { return processor().countDown(*this, reading); }

  // Whether the tick has changed since that reading.
  llvm::Value* hasTickedSince(const Reading& reading) {
    return processor().hasTickedSince(*this, reading);
  }

  // Takes 1 from the variable `burst`, and returns whether it is still positive.
  llvm::Value* takeTrip(llvm::Value* burst) { return processor().takeTrip(*this, burst); }

  llvm::Value* doesCalleePoll(llvm::Value* gate) { return processor().doesCalleePoll(*this, gate); }
  llvm::Value* isInTailWindow();

  // Calls the stub's `light`, after a mark for `slot` if there is one. Returns its result.
  llvm::Value* report(abi::LightEvent event, llvm::ArrayRef<llvm::Value*> words,
                      std::optional<uint32_t> slot = std::nullopt);

  // The same with three words, if the last is negative. It adds no block.
  void reportInBurst(abi::LightEvent event, llvm::ArrayRef<llvm::Value*> words);

  // A poll in the fewest bytes. `target` may be null.
  void pollInStub(uint32_t slot, llvm::Value* target);

 private:
  llvm::Value* withEvent(abi::LightEvent event) { return at(light_, static_cast<int64_t>(event)); }

  llvm::Value* light_;
};

}  // namespace pathprof
