#include "pass/optimize/case_tables.h"

#include <algorithm>
#include <map>

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "pass/ir/markers.h"

namespace pathprof {

using namespace llvm;

namespace {

constexpr size_t kFewestCases = 3;
constexpr int64_t kMostEntriesPerCase = 32;

// A block that does nothing but hand values to a marker and to the phis of the next block. Each
// value is a base, or null for 0, plus a constant.
struct Case {
  SwitchInst::CaseHandle label;
  CallInst* marker = nullptr;
  std::vector<Value*> bases;
  std::vector<int32_t> constants;

  BasicBlock* block() const { return label.getCaseSuccessor(); }
  int64_t value() const { return label.getCaseValue()->getSExtValue(); }
};

bool addOperand(Case& each, Value* value) {
  using namespace PatternMatch;
  const auto is_inside = [&](Value* operand) {
    return isa<Instruction>(operand) && cast<Instruction>(operand)->getParent() == each.block();
  };
  Value* base = value;
  ConstantInt* constant = nullptr;
  if (value->getType()->isIntegerTy(64)) {
    if (match(value, m_ConstantInt(constant)) && isInt<32>(constant->getSExtValue())) {
      base = nullptr;
    } else if (!is_inside(value) || !match(value, m_Add(m_Value(base), m_ConstantInt(constant)))) {
      constant = nullptr;
    }
  }
  const int64_t added = constant != nullptr ? constant->getSExtValue() : 0;
  each.bases.push_back(base);
  each.constants.push_back(added);
  return isInt<32>(added) && (base == nullptr || !is_inside(base));
}

std::optional<Case> caseOf(SwitchInst::CaseHandle label) {
  Case found = {label, nullptr, {}, {}};
  BasicBlock& block = *found.block();
  if (block.getSinglePredecessor() == nullptr || block.hasAddressTaken() ||
      !isa<BranchInst>(block.back()) || block.getSingleSuccessor() == nullptr ||
      block.getSingleSuccessor()->getSinglePredecessor() != nullptr || !isInt<32>(found.value())) {
    return std::nullopt;
  }
  for (Instruction& instruction : make_range(block.begin(), block.back().getIterator())) {
    if (instruction.getOpcode() == Instruction::Add) continue;
    const std::optional<Marker> marker = markerOf(instruction);
    if (found.marker != nullptr || (marker != Marker::kCount && marker != Marker::kPath)) {
      return std::nullopt;
    }
    found.marker = cast<CallInst>(&instruction);
    for (Value* argument : found.marker->args()) {
      if (!addOperand(found, argument)) return std::nullopt;
    }
  }
  for (PHINode& phi : block.getSingleSuccessor()->phis()) {
    if (!addOperand(found, phi.getIncomingValueForBlock(&block))) return std::nullopt;
  }
  return found;
}

// `cases` are in the order of their values.
Value* lookUp(IRBuilder<>& builder, Value* index, ArrayRef<Case> cases, size_t operand) {
  const Case& first = cases.front();
  Value* added = builder.getInt64(first.constants[operand]);
  if (any_of(cases, [&](const Case& each) {
        return each.constants[operand] != first.constants[operand];
      })) {
    std::vector<uint32_t> entries(cases.back().value() - first.value() + 1);
    for (const Case& each : cases) entries[each.value() - first.value()] = each.constants[operand];
    Constant* contents = ConstantDataArray::get(builder.getContext(), entries);
    auto* table =
        new GlobalVariable(*builder.GetInsertBlock()->getModule(), contents->getType(), true,
                           GlobalValue::PrivateLinkage, contents, "__pathprof_cases");
    Type* entry = builder.getInt32Ty();
    added = builder.CreateSExt(builder.CreateLoad(entry, builder.CreateGEP(entry, table, index)),
                               builder.getInt64Ty());
  } else if (first.bases[operand] != nullptr && first.constants[operand] == 0) {
    return first.bases[operand];
  }
  return first.bases[operand] != nullptr ? builder.CreateAdd(first.bases[operand], added) : added;
}

void joinCases(SwitchInst& branch, std::vector<Case>& cases) {
  std::ranges::sort(cases, {}, &Case::value);
  const Case& first = cases.front();
  if (cases.size() < kFewestCases ||
      cases.back().value() - first.value() >= kMostEntriesPerCase * std::ssize(cases)) {
    return;
  }
  BasicBlock* joined =
      BasicBlock::Create(branch.getContext(), "cases", branch.getFunction(), first.block());
  IRBuilder<> builder(joined);
  builder.SetInsertPoint(builder.Insert(first.block()->back().clone()));
  Value* index = builder.CreateSub(builder.CreateSExt(branch.getCondition(), builder.getInt64Ty()),
                                   builder.getInt64(first.value()));
  size_t operand = 0;
  if (first.marker != nullptr) {
    Value* counter = lookUp(builder, index, cases, operand++);
    CallInst* joined = addMarker(builder, *markerOf(*first.marker), counter,
                                 lookUp(builder, index, cases, operand++));
    if (const auto range = counterRangeOf(*first.marker)) setCounterRange(*joined, *range);
  }
  for (PHINode& phi : joined->getSingleSuccessor()->phis()) {
    phi.addIncoming(lookUp(builder, index, cases, operand++), joined);
  }
  for (const Case& each : cases) {
    BasicBlock* block = each.block();
    each.label.setSuccessor(joined);
    DeleteDeadBlock(block, nullptr, /*KeepOneInputPHIs=*/true);
  }
}

void tabulate(SwitchInst& branch) {
  // Cases are alike if they have the same next block, kind of marker, keyed table and bases.
  using GroupKey = std::vector<Value*>;
  MapVector<GroupKey, std::vector<Case>, std::map<GroupKey, unsigned>> groups;
  for (const SwitchInst::CaseHandle label : branch.cases()) {
    std::optional<Case> found = caseOf(label);
    if (!found) continue;
    GroupKey key = found->bases;
    key.push_back(found->block()->getSingleSuccessor());
    if (found->marker != nullptr) {
      const bool keyed = markerOf(*found->marker) == Marker::kPath;
      key.push_back(keyed ? found->marker->getArgOperand(0) : nullptr);
    }
    groups[key].push_back(std::move(*found));
  }
  for (auto& [key, cases] : groups) joinCases(branch, cases);
}

}  // namespace

void tabulateCases(Function& function) {
  std::vector<SwitchInst*> switches;
  for (BasicBlock& block : function) {
    auto* branch = dyn_cast<SwitchInst>(&block.back());
    if (branch != nullptr && branch->getCondition()->getType()->getIntegerBitWidth() <= 64) {
      switches.push_back(branch);
    }
  }
  for (SwitchInst* branch : switches) tabulate(*branch);
}

}  // namespace pathprof
