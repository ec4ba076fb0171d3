// Builds the instructions that depend on the processor, and accesses to the runtime's memory.
#pragma once

#include <cstdint>

#include <llvm/IR/IRBuilder.h>
#include <llvm/TargetParser/Triple.h>

#include "pass/ir/repetition.h"

namespace pathprof {

bool isSupported(const llvm::Triple& triple);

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
  void storeAddress(llvm::Value* address, llvm::Value* place);

  // The pointer that is stored at `offset` from the thread pointer.
  llvm::Value* loadThreadWord(llvm::Value* offset);

  // Adds in one instruction, so that a signal handler cannot come between the load and the store.
  // Where speed cannot matter it is locked too, which needs no inline assembly and compiles faster.
  void add(llvm::Value* address, llvm::Value* amount, Repetition repetition, bool locked = false);

  // Calls one of the stub's trampolines, with up to four arguments and a pointer as its result.
  // It neither forces a frame nor clobbers the registers that hold the program's values.
  llvm::Value* callStub(llvm::StringRef name, llvm::ArrayRef<llvm::Value*> arguments);

  // The three steps around a call that abi.h describes. The first stores `site` in `cursor`, unless
  // that is null, and so does the second with the site that it returns.
  enum class LibraryTest : uint8_t {
    kInline,  // The fastest way past a callee with timers.
    kInStub,  // The shortest.
    kAtomic,  // For fibers, which may share a frame between threads.
  };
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

 protected:
  void exempt(llvm::Instruction* instruction);

 private:
  llvm::CallInst* assembleBesideCall(llvm::Type* result, const std::string& code,
                                     llvm::StringRef constraints,
                                     llvm::ArrayRef<llvm::Value*> places,
                                     llvm::Value* input = nullptr);

  llvm::BasicBlock* test_ = nullptr;
  llvm::BasicBlock* cold_ = nullptr;
  llvm::Instruction* resume_ = nullptr;
};

}  // namespace pathprof
