// All that the pass knows about a processor. Each has one file here, and a folder in runtime/arch/
// with the other half of its conventions.
//
// The steps do not emit through this, but through MachineBuilder and LightBuilder, whose functions
// of the same names say what each is for.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include <llvm/IR/Module.h>
#include <llvm/TargetParser/Triple.h>

#include "pass/ir/repetition.h"

namespace pathprof {

class MachineBuilder;

// How Linux is called.
struct SystemCalls {
  int64_t exit, exit_group, execve, execveat, clone, clone3, mlockall, prctl, seccomp;
  std::optional<int64_t> fork;

  // For inline assembly. The registers hold the number and the first three arguments.
  bool (*is_instruction)(llvm::StringRef code);
  llvm::StringRef (*without_width)(llvm::StringRef a_register);
  std::array<llvm::StringLiteral, 4> registers;
  llvm::StringLiteral result;
};

// How many instructions each part of a probe has, in the units of the runtime's yardstick.
struct ProbePrices {
  uint32_t find_node, check_stamp, add_to_memory, set_cursor, save_register, mark_busy;
  uint32_t test_library_inline, test_library_in_stub, find_latest_target, find_target;
  uint32_t choose_counter, find_key, classify_size;
};

// An address as a register and a constant.
struct Displaced {
  llvm::Value* base;
  int64_t offset;
};

enum class LibraryTest : uint8_t {
  kInline,  // The fastest way past a callee with timers.
  kInStub,  // The shortest.
  kAtomic,  // For fibers, which may share a frame between threads.
};

// A look at the tick in mode `light`, with what it has loaded on the way.
struct TickReading {
  llvm::Value *has_ticked, *word, *tick;
  llvm::Value* words;  // Says where the thread's abi::LightWords are, in the processor's own way.
};

// A call of the stub in mode `light`.
struct LightCall {
  std::string mark;  // Directives, to come before it.
  llvm::StringRef stub;
  llvm::Value* unit_and_event;
  llvm::ArrayRef<llvm::Value*> words;
  bool is_only_in_burst = false;
};

class Processor {
 public:
  using Value = llvm::Value;

  // Null for one that is not supported.
  static const Processor* of(const llvm::Triple& triple);

  // The module's must be supported.
  static const Processor& of(const llvm::Module& module);

  virtual llvm::StringRef name() const = 0;  // As a target's name begins.
  virtual const SystemCalls& systemCalls() const = 0;
  virtual const ProbePrices& prices() const = 0;

  // Whether the word at the thread pointer holds that same address, as abi.h would like.
  virtual bool threadPointerLeadsToItself() const = 0;

  // Whether the code generator calls this in place of what would be one instruction elsewhere.
  virtual bool standsForInstruction(llvm::StringRef function) const = 0;

  virtual Value* loadThreadWord(MachineBuilder& builder, Value* offset) const = 0;
  virtual Displaced displace(MachineBuilder& builder, Displaced address) const = 0;
  virtual void storeAddress(MachineBuilder& builder, Value* address, Value* place) const = 0;
  virtual void add(MachineBuilder& builder, Value* address, Value* amount, Repetition repetition,
                   bool locked) const = 0;
  virtual Value* callStub(MachineBuilder& builder, llvm::StringRef name,
                          llvm::ArrayRef<Value*> arguments) const = 0;

  // `stub` is the entry to call. With `tests_first`, it is passed over if the site has no library.
  virtual void enterLibrary(MachineBuilder& builder, llvm::StringRef stub, Value* site,
                            Value* cursor, bool tests_first) const = 0;
  virtual void leaveLibrary(MachineBuilder& builder, llvm::StringRef stub, Value* site,
                            bool tests_first) const = 0;
  virtual Value* enterTarget(MachineBuilder& builder, llvm::StringRef stub, Value* site,
                             Value* cursor, Value* address) const = 0;

  // For mode `light`. `light` is the unit's abi::LightUnit.
  virtual Value* hasTicked(MachineBuilder& builder, Value* light) const = 0;
  virtual TickReading readTick(MachineBuilder& builder, Value* light) const = 0;
  virtual Value* countDown(MachineBuilder& builder, const TickReading& reading) const = 0;
  virtual Value* hasTickedSince(MachineBuilder& builder, const TickReading& reading) const = 0;
  virtual Value* takeTrip(MachineBuilder& builder, Value* burst) const = 0;
  virtual Value* doesCalleePoll(MachineBuilder& builder, Value* gate) const = 0;
  virtual Value* tailFloorLessStackPointer(MachineBuilder& builder, Value* light) const = 0;
  virtual Value* callLight(MachineBuilder& builder, const LightCall& call) const = 0;

 protected:
  ~Processor() = default;
};

const Processor& x86Processor();
const Processor& aarch64Processor();

}  // namespace pathprof
