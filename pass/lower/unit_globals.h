// The data and code that a unit carries: its abi::Unit and description, its constructor, the stub,
// and with `main` the runtime.
#pragma once

#include <cstdint>
#include <vector>

#include <llvm/IR/GlobalVariable.h>

#include "pass/ir/unit.h"
#include "pass/lower/frame_plan.h"

namespace pathprof {

class UnitGlobals {
 public:
  // The description must be complete.
  UnitGlobals(Unit& unit, llvm::StringRef directory);

  llvm::GlobalVariable* unit() const { return variable_; }
  uint64_t id() const { return id_; }
  uint64_t bodyId(uint32_t body) const;
  llvm::GlobalVariable* addBody(const llvm::Function& function, const FramePlan& plan) const;

  // An abi::Body with all that follows it, but for its `unit`.
  std::vector<uint32_t> wordsOfBody(const llvm::Function& function, const FramePlan& plan) const;

  llvm::GlobalVariable* addConstant(llvm::Constant* value, const llvm::Twine& name) const;
  llvm::GlobalVariable* addText(llvm::StringRef text, const llvm::Twine& name) const;
  llvm::GlobalVariable* addZeros(uint64_t size, const llvm::Twine& name) const;

  // An abi::Callee.
  llvm::GlobalVariable* addCallee(llvm::Function& function) const;

  // A byte for each size up to kLargestSize.
  llvm::GlobalVariable* sizeClasses() const;

  // As abi::Body::name_hash.
  uint64_t nameHash(const llvm::Function& function) const;

  // The function, or 0 if no pointer can lead to it.
  llvm::Value* selfAddress(llvm::Function& function) const;

  // One of the stub's ordinary functions.
  llvm::FunctionCallee stubFunction(llvm::StringRef name, llvm::FunctionType* type) const;

  llvm::Function& addConstructor() const;
  void addStubAndRuntime() const;

 private:
  uint64_t nameHash(uint32_t function) const;

  Unit& unit_;
  llvm::Module& module_;
  uint64_t id_;
  llvm::GlobalVariable* variable_;
  llvm::SmallPtrSet<const llvm::Function*, 32> reachable_by_pointer_;
  llvm::DenseMap<const llvm::GlobalObject*, llvm::SmallVector<const llvm::GlobalValue*, 1>>
      aliases_;
};

bool definesMain(const llvm::Module& module);

}  // namespace pathprof
