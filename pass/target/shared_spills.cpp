#include "pass/target/shared_spills.h"

#include <vector>

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>

#include "pass/ir/markers.h"
#include "pass/target/probe_assembly.h"

namespace pathprof {

using namespace llvm;

namespace {

bool needsCertainRegisters(const Instruction& instruction) {
  if (!isProbeAssembly(instruction)) return false;
  const auto* assembly = cast<InlineAsm>(cast<CallInst>(instruction).getCalledOperand());
  return any_of(assembly->ParseConstraints(), [](const InlineAsm::ConstraintInfo& constraint) {
    const StringRef code = constraint.Codes.front();
    return code.starts_with("{") && code != "{flags}" && code != "{cc}";
  });
}

bool fitsInRegister(const Type& type) {
  return type.isPointerTy() || (type.isIntegerTy() && type.getIntegerBitWidth() <= 64);
}

// A phi takes its value at the end of the block before.
Instruction* placeOf(const Use& use) {
  auto* phi = dyn_cast<PHINode>(use.getUser());
  return phi != nullptr ? &phi->getIncomingBlock(use)->back() : cast<Instruction>(use.getUser());
}

class Spills {
 public:
  explicit Spills(Function& function) : function_(function) {}

  void shareWithin(BasicBlock& block) {
    positions_.clear();
    busy_until_.assign(variables_.size(), 0);
    std::vector<Instruction*> code;
    Position position;
    for (Instruction& instruction : block) {
      positions_[&instruction] = position;
      code.push_back(&instruction);
      position.index++;
      position.pieces += needsCertainRegisters(instruction) ? 1 : 0;
      position.calls += isRealCall(instruction) ? 1 : 0;
    }
    if (position.pieces == 0) return;
    for (const auto [value, next] : zip(code, drop_begin(code))) {
      if (!isa<AllocaInst, PHINode>(value) && fitsInRegister(*value->getType())) {
        spillIfNeeded(*value, *next);
      }
    }
  }

 private:
  // How many instructions, pieces of assembly and calls lie before an instruction in its block.
  struct Position {
    unsigned index = 0;
    unsigned pieces = 0;
    unsigned calls = 0;
  };

  // A value that outlives its block or a call has a place of its own in the plain build too.
  void spillIfNeeded(Instruction& value, Instruction& next) {
    const Position start = positions_.at(&next);
    unsigned end = 0;
    SmallVector<Use*> later;
    for (Use& use : value.uses()) {
      const auto found = positions_.find(placeOf(use));
      if (found == positions_.end() || found->second.calls != start.calls) return;
      if (found->second.pieces == start.pieces) continue;
      later.push_back(&use);
      end = std::max(end, found->second.index);
    }
    if (later.empty()) return;
    AllocaInst* variable = reserve(start.index, end);
    IRBuilder<>(value.getNextNode()).CreateStore(&value, variable);
    SmallDenseMap<Instruction*, Value*> loads;
    for (Use* use : later) {
      Value*& load = loads[placeOf(*use)];
      if (load == nullptr) load = IRBuilder<>(placeOf(*use)).CreateLoad(value.getType(), variable);
      use->set(load);
    }
  }

  AllocaInst* reserve(unsigned start, unsigned end) {
    const size_t free =
        find_if(busy_until_, [&](unsigned until) { return until < start; }) - busy_until_.begin();
    if (free == variables_.size()) {
      IRBuilder<> builder(&function_.getEntryBlock().front());
      variables_.push_back(builder.CreateAlloca(builder.getInt64Ty(), nullptr, "spill"));
      busy_until_.emplace_back();
    }
    busy_until_[free] = end;
    return variables_[free];
  }

  Function& function_;
  std::vector<AllocaInst*> variables_;
  std::vector<unsigned> busy_until_;  // For each variable: the index of its value's last use.
  DenseMap<const Value*, Position> positions_;
};

}  // namespace

void shareSpills(Function& function) {
  // A coroutine's variables may go in its own frame, which another thread can destroy.
  if (!function.hasOptNone() || function.isPresplitCoroutine()) return;
  Spills spills(function);
  for (BasicBlock& block : function) spills.shareWithin(block);
}

}  // namespace pathprof
