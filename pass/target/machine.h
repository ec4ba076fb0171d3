// Builds the instructions that depend on the processor, and accesses to the runtime's memory.
#pragma once

#include <cstdint>
#include <string>

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/IRBuilder.h>

#include "pass/ir/repetition.h"
#include "pass/target/processor.h"

namespace pathprof {

class MachineBuilder : public llvm::IRBuilder<> {
 public:
  explicit MachineBuilder(llvm::Instruction* before);

  llvm::Value* at(llvm::Value* base, int64_t offset);

  // Accesses to the runtime's memory, which sanitizers are told to leave alone. Pass `is_volatile`
  // for what a signal handler or the kernel can change.
  llvm::Value* load(llvm::Type* type, llvm::Value* base, int64_t offset, bool is_volatile = false);
  llvm::Value* loadPointer(llvm::Value* base, int64_t offset, bool is_volatile = false) {
    return load(getPtrTy(), base, offset, is_volatile);
  }
  llvm::Value* loadWord(llvm::Value* base, int64_t offset, bool is_volatile = false) {
    return load(getInt64Ty(), base, offset, is_volatile);
  }
  void store(llvm::Value* value, llvm::Value* base, int64_t offset);

  // Stores `address` in `place`. With a plain store, the optimiser would work the address out
  // before the loop and hold it in a register throughout. This works it out on the spot.
  void storeAddress(llvm::Value* address, llvm::Value* place) {
    processor_.storeAddress(*this, address, place);
  }

  // The pointer that is stored at `offset` from the thread pointer. `beginRarely` must follow. On
  // some processors an offset of 0 leads straight to its cold block, past the code in between.
  llvm::Value* loadThreadWord(llvm::Value* offset);

  // The same address, in the form from which many counters are reached most cheaply.
  Displaced displace(Displaced address) { return processor_.displace(*this, address); }

  // Adds such that a signal handler's additions are not lost, and if `locked`, nor another
  // thread's.
  void add(llvm::Value* address, llvm::Value* amount, Repetition repetition, bool locked = false) {
    processor_.add(*this, address, amount, repetition, locked);
  }

  // Calls one of the stub's trampolines, with up to four arguments and a pointer as its result.
  // It neither forces a frame nor clobbers the registers that hold the program's values.
  llvm::Value* callStub(llvm::StringRef name, llvm::ArrayRef<llvm::Value*> arguments) {
    return processor_.callStub(*this, name, arguments);
  }

  // The three steps around a call that abi.h describes. The first stores `site` in `cursor`, unless
  // that is null, and so does the second with the site that it returns.
  //
  // Each is one piece of assembly with its own branch. Blocks of their own for each call would make
  // the code larger, unoptimised stack frames larger, and compilation slower than linear.
  void enterLibrary(llvm::Value* site, llvm::Value* cursor, LibraryTest test);
  llvm::Value* enterTarget(llvm::Value* site, llvm::Value* cursor, llvm::Value* address,
                           bool atomic);
  void leaveLibrary(llvm::Value* site, LibraryTest test);

  // Goes on in a new cold block that runs if `condition` holds.
  void beginRarely(llvm::Value* condition);

  // Goes on in a new block that runs if the cold one does not.
  void otherwise();

  // After `otherwise`: goes to the cold block if `condition` holds too.
  void alsoRarely(llvm::Value* condition);

  // Goes on after the cold block. A `usual` value is replaced by `rare` if that block ran.
  void endRarely();
  llvm::Value* merge(llvm::Value* usual, llvm::Value* rare);

  // The rest are for a Processor. `places` are operands in memory, and come before `inputs`.
  llvm::CallInst* assemble(llvm::ArrayRef<llvm::Type*> results, const std::string& code,
                           const std::string& constraints, llvm::ArrayRef<llvm::Value*> places = {},
                           llvm::ArrayRef<llvm::Value*> inputs = {}, bool aligns_stack = false);

  // The code generator takes assembly that asks for an aligned stack for a call.
  llvm::CallInst* assembleBesideCall(llvm::ArrayRef<llvm::Type*> results, const std::string& code,
                                     const std::string& constraints,
                                     llvm::ArrayRef<llvm::Value*> places,
                                     llvm::ArrayRef<llvm::Value*> inputs = {}) {
    return assemble(results, code, constraints, places, inputs, /*aligns_stack=*/true);
  }

  void exempt(llvm::Instruction* instruction);

 protected:
  const Processor& processor() const { return processor_; }

 private:
  const Processor& processor_;
  bool has_early_test_ = false;  // loadThreadWord has begun the cold block.
  llvm::BasicBlock* test_ = nullptr;
  llvm::BasicBlock* cold_ = nullptr;
  llvm::Instruction* resume_ = nullptr;
};

// Assembly in which `branch` passes over `code`.
inline std::string skipping(llvm::StringRef branch, const std::string& code) {
  return branch.str() + " .Lpathprof${:uid}; " + code + "; .Lpathprof${:uid}:";
}

}  // namespace pathprof
