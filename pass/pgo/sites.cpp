#include "pass/pgo/sites.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/ProfileData/InstrProf.h>
#include <llvm/Transforms/Utils/Local.h>

#include "pass/ir/llvm_versions.h"
#include "pass/ir/markers.h"

namespace pathprof {

using namespace llvm;

namespace {

// With timers the call tree counts nearly all targets, so a smaller table will do.
unsigned targetTableBits(const Unit& unit) { return unit.settings().hasTimers() ? 3 : 4; }

void setAt(google::protobuf::RepeatedField<uint32_t>& field, int index, uint32_t value) {
  if (field.size() <= index) field.Resize(index + 1, 0);
  field.Set(index, value);
}

// clang names a static function by its file's path, which it does not map.
std::string mappedName(Unit& unit, StringRef name) {
  const bool has_path = name.consume_front(unit.module().getSourceFileName() + ';');
  return (has_path ? unit.description().source() + ';' : "") + name.str();
}

// clang counts how often a select's condition is true, just before it.
void describeSelect(Unit& unit, const InstrProfIncrementInst& site, uint32_t counter,
                    proto::Block& block) {
  const auto* step = dyn_cast<ZExtInst>(site.getStep());
  if (step == nullptr || !unit.settings().hasTimers()) return;
  if (auto outcome = unit.decisions().describeCondition(unit, *step->getOperand(0))) {
    proto::Select& select = *block.add_selects();
    select.set_counter(counter);
    *select.mutable_outcome() = std::move(*outcome);
  }
}

void describeCounter(Unit& unit, FunctionGraph& graph, InstrProfIncrementInst& site,
                     proto::Pgo& pgo) {
  while (pgo.counters_size() < site.getNumCounters()->getSExtValue()) pgo.add_counters();
  proto::Pgo::Source& source = *pgo.mutable_counters(site.getIndex()->getSExtValue());
  // A block's count can stand in for clang's counter, but not for a select's, and not where control
  // can restart: there blocks were split, and what flows in need not flow out.
  const std::optional<uint32_t> block = graph.indexOf(*site.getParent());
  if (block && !graph.hasRestarts() && !isa<InstrProfIncrementInstStep>(site)) {
    return source.set_block(*block);
  }
  source.set_counter(unit.addCounters(1));
  if (block) describeSelect(unit, site, source.counter(), graph.described(*block));
  IRBuilder<> builder(&site);
  addMarker(builder, Marker::kCount, builder.getInt64(source.counter()), site.getStep());
}

void describeValue(Unit& unit, InstrProfValueProfileInst& site, proto::Pgo& pgo) {
  IRBuilder<> builder(&site);
  const int index = site.getIndex()->getSExtValue();
  Value* value = site.getTargetValue();
  if (site.getValueKind()->getZExtValue() == IPVK_IndirectCallTarget) {
    const abi::KeyedTable table = unit.addTable(targetTableBits(unit), /*holds_targets=*/true);
    setAt(*pgo.mutable_call_tables(), index, table.first_entry);
    const auto* cast = dyn_cast<PtrToIntOperator>(value);
    Value* target =
        cast != nullptr ? cast->getOperand(0) : builder.CreateIntToPtr(value, builder.getPtrTy());
    addMarker(builder, Marker::kTarget, tableOperand(builder, table), target);
  } else if (site.getValueKind()->getZExtValue() == IPVK_MemOPSize) {
    const uint32_t first = unit.addCounters(kSizeClasses);
    setAt(*pgo.mutable_size_counters(), index, first);
    addMarker(builder, Marker::kSize, builder.getInt64(first), value);
  }
}

}  // namespace

void describePgoSites(Unit& unit, Function& function, FunctionGraph& graph) {
  proto::Function& described = unit.function(*unit.indexOf(function));
  for (Instruction& instruction : instructions(function)) {
    if (!isPgoSite(instruction)) continue;
    auto* site = cast<InstrProfInstBase>(&instruction);
    proto::Pgo& pgo = *described.mutable_pgo();
    if (pgo.name().empty()) {
      pgo.set_name(mappedName(unit, getPGOFuncNameVarInitializer(site->getName())));
      pgo.set_hash(site->getHash()->getZExtValue());
    }
    if (auto* counter = dyn_cast<InstrProfIncrementInst>(site)) {
      describeCounter(unit, graph, *counter, pgo);
    } else if (auto* value = dyn_cast<InstrProfValueProfileInst>(site)) {
      describeValue(unit, *value, pgo);
    }
  }
  // clang counts no edge that it cannot split, so some of its counters stay 0.
  for (proto::Pgo::Source& source : *described.mutable_pgo()->mutable_counters()) {
    if (source.from_case() == proto::Pgo::Source::FROM_NOT_SET)
      source.set_counter(unit.addCounters(1));
  }
  if (described.pgo().name().empty()) described.clear_pgo();
}

void removePgoSites(Module& module) {
  SmallPtrSet<GlobalVariable*, 32> names;
  for (Function& function : module) {
    SmallVector<WeakTrackingVH> operands;
    for (Instruction& instruction : make_early_inc_range(instructions(function))) {
      if (!isPgoSite(instruction)) continue;
      auto* site = cast<InstrProfInstBase>(&instruction);
      names.insert(site->getName());
      for (Value* operand : site->args()) {
        if (isa<Instruction>(operand)) operands.emplace_back(operand);
      }
      site->eraseFromParent();
    }
    RecursivelyDeleteTriviallyDeadInstructionsPermissive(operands);
  }
  for (GlobalVariable* name : names) {
    name->removeDeadConstantUsers();
    if (name->use_empty()) name->eraseFromParent();
  }
}

}  // namespace pathprof
