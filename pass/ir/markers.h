// Markers stand for counters and timers from where they are placed until after optimisation.
//
// Each is a call that touches no memory of the program's and costs the inliner nothing. So the
// optimiser treats the program much as it would without them, and never drops or repeats one.
#pragma once

#include <cstdint>
#include <optional>

#include <llvm/IR/IRBuilder.h>

#include "runtime/abi/abi.h"

namespace pathprof {

enum class Marker : uint8_t {
  kCount,   // (counter, amount)
  kPath,    // (keyed table, key)
  kTarget,  // (keyed table, function pointer)
  kSize,    // (first of the size classes' counters, size)
  kEnter,   // (function, Slot.Tally)
  kLeave,   // (function, 0)
};

std::optional<Marker> markerOf(const llvm::Instruction& instruction);

llvm::CallInst* addMarker(llvm::IRBuilderBase& builder, Marker marker, llvm::Value* first,
                          llvm::Value* second);
llvm::CallInst* addMarker(llvm::IRBuilderBase& builder, Marker marker, uint64_t first,
                          uint64_t second);

// An operand from its two parts. A null `variable` is 0.
inline llvm::Value* plus(llvm::IRBuilderBase& builder, llvm::Value* variable, uint64_t constant) {
  if (variable == nullptr) return builder.getInt64(constant);
  return constant == 0 ? variable : builder.CreateAdd(variable, builder.getInt64(constant));
}

inline uint64_t constantArgument(const llvm::CallInst& marker, unsigned index) {
  return llvm::cast<llvm::ConstantInt>(marker.getArgOperand(index))->getZExtValue();
}

llvm::Value* tableOperand(llvm::IRBuilderBase& builder, abi::KeyedTable table);
abi::KeyedTable tableOf(const llvm::CallInst& marker);

// The counters among which a kCount marker chooses. Each that is placed with a variable has them.
struct CounterRange {
  uint32_t first;
  uint32_t count;
};
void setCounterRange(llvm::CallInst& marker, CounterRange range);
std::optional<CounterRange> counterRangeOf(const llvm::CallInst& marker);

// Those that are no longer used.
void removeMarkerDeclarations(llvm::Module& module);

// Whether control can leave the function's own code here.
bool isRealCall(const llvm::Instruction& instruction);

// The first place in a function after its static allocas, which are gathered there.
llvm::Instruction* afterAllocas(llvm::Function& function);

}  // namespace pathprof
