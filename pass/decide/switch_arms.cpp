#include "pass/decide/switch_arms.h"

#include <functional>
#include <map>

#include <llvm/IR/CFG.h>

#include "pass/decide/branch_shapes.h"
#include "pass/source/labels.h"

namespace pathprof {

using namespace llvm;

namespace {

// A label has no location, so the jump from one to the next keeps that of the statement before.
bool isStale(Sources& sources, const Instruction& instruction) {
  const auto* jump = dyn_cast<BranchInst>(&instruction);
  if (jump == nullptr || jump->isConditional()) return false;
  const BasicBlock* before = jump->getParent()->getPrevNode();
  if (before != nullptr && positionOf(before->back()) == positionOf(*jump)) return true;
  const std::optional<SourceToken> token = sources.tokenAt(jump->getDebugLoc().get());
  if (!token || token->tokens->isAny(token->index, {"break", "continue", "goto", "return"}))
    return false;
  return !token->tokens->isWord(token->index) ||
         jump->getSuccessor(0) == jump->getParent()->getNextNode();
}

const DILocation* firstLocationIn(Sources& sources, const BasicBlock& first) {
  constexpr int kMostEmptyBlocks = 8;
  const BasicBlock* block = &first;
  for (int hops = 0; hops < kMostEmptyBlocks && block != nullptr; hops++) {
    for (const Instruction& each : *block) {
      const DILocation* at = each.isDebugOrPseudoInst() ? nullptr : each.getDebugLoc().get();
      if (at != nullptr && at->getLine() != 0 && !isStale(sources, each)) return at;
    }
    block = block->getSingleSuccessor();
  }
  return nullptr;
}

// The target of a computed goto has one label.
size_t valuesOf(const SourceArm& arm) {
  return arm.cases.empty() && !arm.is_default ? 1 : arm.cases.size();
}

// Arms with no code between them find the same labels, and each takes as many as it has values.
void shareLabels(const std::vector<SourceArm*>& arms) {
  const std::vector<Span> labels = arms.front()->labels;
  size_t wanted = 0;
  for (const SourceArm* arm : arms) wanted += valuesOf(*arm) + (arm->is_default ? 1 : 0);
  for (SourceArm* arm : arms) arm->labels.clear();
  if (wanted != labels.size()) {
    // An arm may have no label that can be found, a range has many values, and #if hides labels.
    const bool is_default =
        arms.front()->is_default && any_of(labels, std::mem_fn(&Span::is_default));
    if (labels.size() < wanted) (is_default ? arms.front() : arms.back())->labels = labels;
    return;
  }
  std::vector<Span> cases;
  for (const Span& label : labels) {
    (label.is_default && arms.front()->is_default ? arms.front()->labels : cases).push_back(label);
  }
  auto next = cases.begin();
  for (SourceArm* arm : arms) {
    for (size_t i = 0; i < valuesOf(*arm) && next != cases.end(); i++)
      arm->labels.push_back(*next++);
  }
}

// A macro that makes both a label and its code has no label before it, and so finds an earlier
// arm's.
void leaveLabelsToNearestArms(std::vector<SourceArm>& arms) {
  std::map<std::pair<const DIFile*, Position>, std::vector<SourceArm*>> claims;
  for (SourceArm& arm : arms) {
    if (!arm.labels.empty())
      claims[{arm.labels.back().file, arm.labels.back().begin}].push_back(&arm);
  }
  for (auto& [label, rivals] : claims) {
    const auto start_of = [](const SourceArm* arm) { return arm->code.begin; };
    const Position nearest = start_of(*std::ranges::min_element(rivals, {}, start_of));
    erase_if(rivals, [&](SourceArm* arm) {
      if (arm->code.begin != nearest) arm->labels.clear();
      return arm->labels.empty();
    });
    shareLabels(rivals);
  }
}

// An arm that is only a `break` leads to the code after the switch, which has no label.
void labelEmptyArms(Sources& sources, const SwitchInst& choice, std::vector<SourceArm>& arms) {
  const DILocation* at = choice.getDebugLoc().get();
  const std::optional<SourceToken> token = sources.tokenAt(at);
  const std::optional<Phrase> head =
      token ? statementHeadAt(*token->tokens, token->index) : std::nullopt;
  const std::optional<size_t> end = head ? token->tokens->partner(head->last + 1) : std::nullopt;
  if (!end) return;
  for (SourceArm& arm : arms) {
    const bool is_inside =
        arm.code.file != at->getFile() || (arm.code.begin > token->tokens->begin(head->last) &&
                                           arm.code.begin < token->tokens->begin(*end));
    if (is_inside && arm.code.file != nullptr) continue;
    arm.labels.clear();
    if (arm.cases.empty()) continue;
    for (const Phrase label : labelsOfEmptyArms(*token->tokens, *head)) {
      arm.labels.push_back(spanOf(*at, *token->tokens, label));
    }
    if (arm.labels.size() != arm.cases.size()) arm.labels.clear();
  }
}

}  // namespace

std::vector<Span> labelsOf(Sources& sources, const BasicBlock& block, Span& code) {
  const DILocation* at = firstLocationIn(sources, block);
  code = pointOf(at);
  std::vector<Span> labels;
  if (const std::optional<SourceToken> token = sources.tokenAt(at)) {
    for (const Phrase label : labelsBefore(*token->tokens, token->index)) {
      labels.push_back(spanOf(*at, *token->tokens, label));
      labels.back().is_default = token->tokens->text(label.first) == "default";
    }
  }
  return labels;
}

SwitchArms armsOf(Sources& sources, Instruction& branch) {
  SwitchArms result;
  DenseMap<const BasicBlock*, uint32_t> indices;
  const auto add_arm = [&](const BasicBlock& target) {
    if (!indices.try_emplace(&target, result.arms.size()).second) return;
    SourceArm& arm = result.arms.emplace_back();
    arm.labels = labelsOf(sources, target, arm.code);
    const DILocation* own = branch.getDebugLoc().get();
    const bool is_in_same_macro = own != nullptr && arm.code.begin == pointOf(own).begin;
    if (is_in_same_macro) arm = {};
  };
  // A switch has its cases in the source's order, and a computed goto in that of its table.
  const auto* choice = dyn_cast<SwitchInst>(&branch);
  if (choice == nullptr) {
    const SmallPtrSet<const BasicBlock*, 32> targets(succ_begin(&branch), succ_end(&branch));
    for (const BasicBlock& block : *branch.getFunction()) {
      if (targets.contains(&block)) add_arm(block);
    }
  }
  const auto add_edge = [&](Instruction& from, unsigned successor, const ConstantInt* value) {
    add_arm(*from.getSuccessor(successor));
    const uint32_t index = indices[from.getSuccessor(successor)];
    result.edges.push_back({&from, successor, index});
    if (value != nullptr)
      result.arms[index].cases.push_back(value->getValue().sextOrTrunc(64).getSExtValue());
    result.arms[index].is_default |= choice != nullptr && value == nullptr;
  };
  std::vector<Instruction*> wide_cases;
  for (BasicBlock* next = choice != nullptr ? choice->getDefaultDest() : nullptr;
       next != nullptr && wideCaseOf(*next) != nullptr; next = next->back().getSuccessor(1)) {
    wide_cases.push_back(&next->back());
  }
  if (!wide_cases.empty()) add_edge(*wide_cases.back(), 1, nullptr);
  for (unsigned i = wide_cases.empty() ? 0 : 1; i < branch.getNumSuccessors(); i++) {
    add_edge(
        branch, i,
        choice != nullptr && i > 0 ? (choice->case_begin() + (i - 1))->getCaseValue() : nullptr);
  }
  for (Instruction* test : wide_cases) add_edge(*test, 0, wideCaseOf(*test->getParent()));
  if (choice != nullptr) labelEmptyArms(sources, *choice, result.arms);
  leaveLabelsToNearestArms(result.arms);
  return result;
}

}  // namespace pathprof
