#include "pass/ir/decisions.h"

#include <llvm/IR/Constants.h>

#include "pass/ir/unit.h"

namespace pathprof {

using namespace llvm;

namespace {

constexpr StringLiteral kOutcomesKind = "pathprof.outcomes";
constexpr uint32_t kMostOperands = 1000;  // As in Decision.operands.

std::vector<const ConstantInt*> casesOf(const Instruction& branch) {
  std::vector<const ConstantInt*> values;
  if (const auto* choice = dyn_cast<SwitchInst>(&branch)) {
    for (const auto& each : choice->cases()) values.push_back(each.getCaseValue());
  }
  return values;
}

void describeSpan(Unit& unit, const Span& span, proto::Span& described) {
  if (span.begin.line == 0) return;
  described.set_file(unit.file(span.file));
  described.set_line(span.begin.line);
  described.set_column(span.begin.column);
  if (span.end.line == 0) return;
  described.set_more_lines(span.end.line - span.begin.line);
  described.set_end_column(span.end.column);
}

void describeSource(Unit& unit, const SourceDecision& source, proto::Decision& described) {
  described.set_kind(source.kind);
  described.set_function(source.function);
  describeSpan(unit, source.text, *described.mutable_text());
  described.set_part(source.part);
  described.set_parts(source.parts);
  for (const SourceArm& arm : source.arms) {
    proto::Arm& added = *described.add_arms();
    for (const Span& label : arm.labels) describeSpan(unit, label, *added.add_labels());
    if (arm.labels.empty()) describeSpan(unit, arm.code, *added.mutable_code());
    added.mutable_cases()->Add(arm.cases.begin(), arm.cases.end());
    added.set_is_default(arm.is_default);
  }
}

}  // namespace

uint32_t Decisions::add(Function& owner, SourceDecision decision) {
  using Kind = DecisionTable::Kind;
  const uint32_t id = table_.add({decision.kind == proto::Decision::SWITCH ? Kind::kManyWay
                                  : decision.kind == proto::Decision::LOOP ? Kind::kLoop
                                                                           : Kind::kTwoWay});
  sources_[id] = std::move(decision);
  owners_.emplace_back(&owner, id);
  return id;
}

void Decisions::findOwners(const Unit& unit) {
  for (const auto& [owner, id] : std::exchange(owners_, {})) {
    if (owner != nullptr) sources_[id].function = unit.indexOf(*cast<Function>(owner)).value_or(0);
  }
}

const MDNode* Decisions::markOf(const Instruction& branch) {
  return branch.hasMetadataOtherThanDebugLoc() ? branch.getMetadata(kOutcomesKind) : nullptr;
}

// If the first operand of a merged decision is also made apart, as where a macro can give its
// answer early, the merged one has only some of the times that the source made it.
void Decisions::finish(Unit& unit) {
  for (proto::Decision& merged : *unit.description().mutable_decisions()) {
    for (const proto::Decision* inner = &merged; !inner->operands().empty();) {
      const uint32_t first = inner->operands(0).decision();
      if (on_edges_.contains(first)) merged.set_partial(true);
      inner = &unit.description().decisions(first);
    }
  }
  Module& module = unit.module();
  const unsigned kind = module.getMDKindID(kOutcomesKind);
  for (Function& function : module) {
    for (BasicBlock& block : function) block.back().setMetadata(kind, nullptr);
  }
}

std::vector<Outcomes> Decisions::outcomesOf(const Instruction& branch) const {
  const MDNode* mark = markOf(branch);
  if (mark == nullptr) return {};
  const Marked& marked =
      marked_[mdconst::extract<ConstantInt>(mark->getOperand(0))->getZExtValue()];
  const std::vector<const ConstantInt*> cases = casesOf(branch);
  if (cases == marked.cases) {
    return marked.outcomes.size() == branch.getNumSuccessors() ? marked.outcomes
                                                               : std::vector<Outcomes>();
  }
  DenseMap<const ConstantInt*, size_t> successors;
  for (const auto& [index, value] : enumerate(marked.cases)) successors[value] = index + 1;
  std::vector<Outcomes> outcomes = {marked.outcomes[0]};
  for (const ConstantInt* value : cases) {
    if (!successors.contains(value)) return {};
    outcomes.push_back(marked.outcomes[successors[value]]);
  }
  return cases.empty() ? std::vector<Outcomes>() : outcomes;
}

void Decisions::setOutcomes(Instruction& branch, std::vector<Outcomes> outcomes) {
  if (all_of(outcomes, [](const Outcomes& each) { return each.empty(); })) {
    return branch.setMetadata(kOutcomesKind, nullptr);
  }
  LLVMContext& context = branch.getContext();
  Constant* index = ConstantInt::get(Type::getInt32Ty(context), marked_.size());
  marked_.push_back({std::move(outcomes), casesOf(branch)});
  branch.setMetadata(kOutcomesKind, MDNode::get(context, ConstantAsMetadata::get(index)));
}

void Decisions::describe(Unit& unit, const Outcomes& outcomes, proto::Edge& edge) {
  for (const Outcome& outcome : outcomes) {
    proto::Outcome described;
    if (describe(unit, outcome, described)) *edge.add_outcomes() = std::move(described);
  }
}

// Returns false for an outcome that is not to be told.
bool Decisions::describe(Unit& unit, const Outcome& outcome, proto::Outcome& described) {
  const DecisionTable::Entry& entry = table_[outcome.decision];
  const std::vector<uint32_t> arms = table_.sourceArms(outcome.arm);
  const auto is_misleading = [&](const Outcome& each) { return table_[each.decision].misleading; };
  if (entry.kind == DecisionTable::Kind::kLoop || entry.misleading || entry.size > kMostOperands ||
      any_of(entry.operands, is_misleading))
    return false;
  const uint32_t index = indexInDescription(unit, outcome.decision);
  if (arms.size() > 1 && arms.size() == sources_[outcome.decision].arms.size()) {
    unit.description().mutable_decisions(index)->set_partial(true);
    return false;
  }
  on_edges_.insert(index);
  described.set_decision(index);
  described.mutable_arms()->Add(arms.begin(), arms.end());
  described.set_withdraws(outcome.withdraws);
  return true;
}

static CmpInst::Predicate predicateOf(const Value& condition) {
  const auto* compare = dyn_cast<CmpInst>(&condition);
  return compare != nullptr ? compare->getPredicate() : CmpInst::BAD_ICMP_PREDICATE;
}

void Decisions::noteCondition(Value& condition, uint32_t decision, uint32_t arm) {
  noted_.push_back({&condition, predicateOf(condition), {decision, arm}});
}

void Decisions::copyConditions() {
  for (const auto& [value, predicate, outcome] : std::exchange(noted_, {})) {
    // Joining two branches can turn a comparison round where it stands.
    if (value == nullptr || predicateOf(*value) != predicate) continue;
    if (std::optional<Comparison> comparison = Comparison::of(*value)) {
      conditions_.insert({comparison->place(), {*comparison, outcome}});
    }
  }
}

std::optional<proto::Outcome> Decisions::describeCondition(Unit& unit, Value& condition) {
  const std::optional<Comparison> comparison = Comparison::of(condition);
  if (!comparison || conditions_.count(comparison->place()) != 1) return std::nullopt;
  const auto& [original, outcome] = conditions_.find(comparison->place())->second;
  const std::optional<bool> agrees = comparison->agreesWith(original);
  if (!agrees) return std::nullopt;
  proto::Outcome described;
  described.set_decision(indexInDescription(unit, outcome.decision));
  described.add_arms(*agrees ? outcome.arm : 1 - outcome.arm);
  return described;
}

uint32_t Decisions::indexInDescription(Unit& unit, uint32_t decision) {
  if (const auto found = described_.find(decision); found != described_.end()) return found->second;
  proto::Decision described;
  if (const auto source = sources_.find(decision); source != sources_.end()) {
    describeSource(unit, source->second, described);
  } else {
    described.set_kind(proto::Decision::ALL_OF);
    for (const Outcome& operand : table_[decision].operands) {
      proto::Outcome& added = *described.add_operands();
      added.set_decision(indexInDescription(unit, operand.decision));
      for (const uint32_t arm : table_.sourceArms(operand.arm)) added.add_arms(arm);
    }
  }
  described.set_partial(table_[decision].partial);
  *unit.description().add_decisions() = std::move(described);
  return described_[decision] = unit.description().decisions_size() - 1;
}

}  // namespace pathprof
