// For `if (!a)` clang branches on a with the successors swapped, so the IR's "true" is not the
// source's, and in a macro the text cannot tell. But clang lays blocks out in the source's order:
//
//     if (a || !b) T;  F          A: br a, T, B      B: br b, F, T      T: ...      F: ...
//
// A last operand holds if control goes on to the next block, as from B to T. Any other edge into T
// means the same as that one does, and an edge into a block that no condition falls into means
// that its operand failed.
#include "pass/decide/branch_shapes.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include "pass/ir/llvm_versions.h"

namespace pathprof {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

const BranchInst* conditionalBranchOf(const BasicBlock* block) {
  const auto* branch = block != nullptr ? dyn_cast<BranchInst>(&block->back()) : nullptr;
  return branch != nullptr && branch->isConditional() ? branch : nullptr;
}

// With -fprofile-instr-generate, one edge of the right operand of && or || has a block for a
// counter. Its other edge goes where the left operand's does, which tells it from an empty arm of
// ?:.
bool isCounterBlock(const BasicBlock* block) {
  const BranchInst* before = block != nullptr ? conditionalBranchOf(block->getPrevNode()) : nullptr;
  return before != nullptr && block->size() == 2 && isPgoSite(block->front()) &&
         block->getSingleSuccessor() != nullptr &&
         positionOf(block->back()) == positionOf(*before) &&
         before->getSuccessor(before->getSuccessor(0) == block ? 1 : 0)->hasNPredecessorsOrMore(2);
}

const BasicBlock* targetOf(const BranchInst& branch, unsigned successor) {
  const BasicBlock* block = branch.getSuccessor(successor);
  return isCounterBlock(block) ? block->getSingleSuccessor() : block;
}

bool isCompilersValue(const Value& value) {
  if (const auto* load = dyn_cast<LoadInst>(&value)) {
    const StringRef name = load->getPointerOperand()->stripPointerCasts()->getName();
    return load->getType()->isIntegerTy(1) || name.starts_with("_ZGV") || name == "__tls_guard";
  }
  const auto* call = dyn_cast<CallBase>(&value);
  const StringRef name = call != nullptr ? call->getCalledOperand()->getName() : "";
  return name.starts_with("llvm.coro.") || name.starts_with("llvm.eh.typeid.for") ||
         name == "__cxa_guard_acquire" || name.starts_with("__kmpc_");
}

// A clean-up goes on by a number in a slot that is only ever given constants, and has no default.
bool leavesCleanUp(const SwitchInst& choice) {
  const auto* load = dyn_cast<LoadInst>(choice.getCondition());
  return load != nullptr && isa<AllocaInst>(load->getPointerOperand()) &&
         (!load->getDebugLoc() && (choice.getFunction()->getSubprogram() != nullptr ||
                                   all_of(load->getPointerOperand()->users(), [](const User* user) {
                                     return isa<LoadInst>(user) ||
                                            match(user, m_Store(m_ConstantInt(), m_Value()));
                                   })));
}

// The phi of && or ||: one value is computed, and the others are constants.
const Value* computedOperandOf(const Value& value) {
  const auto* phi = dyn_cast<PHINode>(&value);
  if (phi == nullptr || !phi->getType()->isIntegerTy(1)) return nullptr;
  const auto is_computed = [](const Value* each) { return !isa<Constant>(each); };
  if (count_if(phi->incoming_values(), is_computed) != 1) return nullptr;
  const auto is_short_cut = [](const BasicBlock* from) { return conditionalBranchOf(from); };
  return any_of(phi->blocks(), is_short_cut) ? find_if(phi->incoming_values(), is_computed)->get()
                                             : nullptr;
}

std::optional<bool> constantOnEdge(const BasicBlock& from, const BasicBlock& to) {
  const auto* phi = dyn_cast<PHINode>(&to.front());
  const auto* constant =
      phi != nullptr && phi->getType()->isIntegerTy(1) && phi->getBasicBlockIndex(&from) >= 0
          ? dyn_cast<ConstantInt>(phi->getIncomingValueForBlock(&from))
          : nullptr;
  return constant != nullptr ? std::optional(constant->isOne()) : std::nullopt;
}

// If the operator is a macro's, the phi itself is the operand as the user wrote it. Without the
// source, a macro shows by having one location.
bool liesInOneMacro(Sources& sources, const PHINode& phi) {
  const Value* last = &phi;
  while (const Value* inner = computedOperandOf(*last)) last = inner;
  if (const Value* tested = comparedWithZero(*last)) last = tested;
  const DILocation* operand = locationOfValue(*last);
  return all_of(phi.blocks(), [&](const BasicBlock* from) {
    const BranchInst* branch = conditionalBranchOf(from);
    if (branch == nullptr) return true;
    const DILocation* at = branch->getDebugLoc().get();
    if (const std::optional<SourceToken> token = sources.tokenAt(at)) {
      return !token->tokens->isAny(token->index, {"&&", "||", "and", "or"});
    }
    return at != nullptr && operand != nullptr && at->getLine() == operand->getLine() &&
           at->getColumn() == operand->getColumn();
  });
}

}  // namespace

const ConstantInt* wideCaseOf(const BasicBlock& block) {
  const BranchInst* branch = conditionalBranchOf(&block);
  const auto* test = branch != nullptr ? dyn_cast<ICmpInst>(branch->getCondition()) : nullptr;
  Value* switched = nullptr;
  ConstantInt* first = nullptr;
  const bool is_range = test != nullptr && test->getPredicate() == CmpInst::ICMP_ULE &&
                        match(test->getOperand(0), m_Sub(m_Value(switched), m_ConstantInt(first)));
  const auto is_switch = [](const User* user) { return isa<SwitchInst>(user); };
  return is_range && isa<Instruction>(switched) && any_of(switched->users(), is_switch) ? first
                                                                                        : nullptr;
}

bool isCompilersOwn(const Instruction& branch) {
  if (branch.hasMetadata(LLVMContext::MD_nosanitize)) return true;
  if (const auto* choice = dyn_cast<SwitchInst>(&branch)) {
    return leavesCleanUp(*choice) || isCompilersValue(*choice->getCondition());
  }
  if (!isa<BranchInst>(branch)) return false;
  if (wideCaseOf(*branch.getParent()) != nullptr) return true;
  // Each arm of a user's ?: has a block, and a user's loop keeps its state in memory.
  const auto takes_value = [](const BasicBlock* to) {
    return isa<PHINode>(to->front()) && !to->front().getType()->isIntegerTy(1);
  };
  const Value& condition = *cast<BranchInst>(branch).getCondition();
  const auto* test = dyn_cast<ICmpInst>(&condition);
  return any_of(successors(&branch), takes_value) || isCompilersValue(condition) ||
         (test != nullptr &&
          (isCompilersValue(*test->getOperand(0)) || isCompilersValue(*test->getOperand(1))));
}

const DILocation* locationOfValue(const Value& value) {
  if (const Value* operand = computedOperandOf(value)) return locationOfValue(*operand);
  const auto* instruction = dyn_cast<Instruction>(&value);
  const DILocation* at = instruction != nullptr ? instruction->getDebugLoc().get() : nullptr;
  return at != nullptr && at->getLine() != 0 ? at : nullptr;
}

const Value* comparedWithZero(const Value& value) {
  const auto* test = dyn_cast<CmpInst>(&value);
  const bool differs = test != nullptr && (test->getPredicate() == CmpInst::ICMP_NE ||
                                           test->getPredicate() == CmpInst::FCMP_UNE);
  return differs && match(test->getOperand(1), m_Zero()) ? test->getOperand(0) : nullptr;
}

bool isChosenValue(const Value& value) {
  return isa<PHINode, SelectInst>(value) && computedOperandOf(value) == nullptr;
}

std::optional<unsigned> successorThatFollows(const BranchInst& branch) {
  const BasicBlock* next = branch.getParent()->getNextNode();
  // Code for exceptions can come between a counter's block and the next.
  for (const bool skips = isCounterBlock(next);
       skips && next != nullptr && next != targetOf(branch, 0) && next != targetOf(branch, 1);) {
    next = next->getNextNode();
  }
  const bool first = targetOf(branch, 0) == next;
  return first != (targetOf(branch, 1) == next) ? std::optional<unsigned>(first ? 0 : 1)
                                                : std::nullopt;
}

DenseMap<const BranchInst*, unsigned> successorsWhenTrue(
    const Function& function, const DenseSet<const BranchInst*>& loop_tests) {
  DenseMap<const BranchInst*, unsigned> when_true;
  DenseSet<const BasicBlock*> later;
  DenseSet<const BasicBlock*> follows_truth;  // The operand before it falls into it if it holds.
  for (const BasicBlock& block : reverse(function)) {
    later.insert(block.getNextNode());
    const BranchInst* branch = conditionalBranchOf(&block);
    if (branch == nullptr) continue;
    // A loop's test is computed as a value, so nothing is swapped.
    if (loop_tests.contains(branch) || !later.contains(targetOf(*branch, 0)) ||
        targetOf(*branch, 0) == targetOf(*branch, 1)) {
      when_true[branch] = 0;
      continue;
    }
    const std::optional<unsigned> near = successorThatFollows(*branch);
    const unsigned far = near == 0U ? 1 : 0;
    const BasicBlock& target = *targetOf(*branch, far);
    const BasicBlock& from =
        &target == branch->getSuccessor(far) ? block : *branch->getSuccessor(far);
    const bool holds = constantOnEdge(from, target).value_or(follows_truth.contains(&target));
    when_true[branch] = holds ? far : 1 - far;
    if (near && !holds) follows_truth.insert(targetOf(*branch, *near));
  }
  return when_true;
}

LastOperand lastOperandOf(Sources& sources, const BranchInst& branch) {
  LastOperand last = {branch.getCondition()};
  std::vector<LastOperand::ShortCut> short_cuts;  // Here `holds` is of the whole condition.
  bool negated = false;
  for (const Value* value = branch.getCondition();;) {
    const Value* inner = nullptr;
    if (match(value, m_Not(m_Value(inner)))) {
      negated = !negated;
    } else if (inner = computedOperandOf(*value);
               inner && !liesInOneMacro(sources, *cast<PHINode>(value))) {
      const auto& phi = *cast<PHINode>(value);
      for (BasicBlock* from : phi.blocks()) {
        const std::optional<bool> constant = constantOnEdge(*from, *phi.getParent());
        auto* to = const_cast<BasicBlock*>(phi.getParent());
        if (constant) short_cuts.push_back({from, to, *constant != negated});
      }
      last.value = inner;
      last.successor_when_true = negated ? 1 : 0;
    } else {
      break;
    }
    value = inner;
  }
  for (LastOperand::ShortCut& each : short_cuts) each.holds ^= last.successor_when_true == 1;
  last.short_cuts = std::move(short_cuts);
  return last;
}

}  // namespace pathprof
