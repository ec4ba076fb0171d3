#include "pass/light/light_globals.h"

#include "runtime/abi/light.h"

namespace pathprof {

using namespace llvm;

namespace {

Constant* byteOf(GlobalVariable* base, uint64_t offset) {
  IRBuilder<> builder(base->getContext());
  return cast<Constant>(builder.CreateConstGEP1_64(builder.getInt8Ty(), base, offset));
}

uint32_t bytesOf(const GlobalVariable& words) {
  return words.getValueType()->getArrayNumElements() * sizeof(uint32_t);
}

}  // namespace

LightGlobals::LightGlobals(Unit& unit, const UnitGlobals& globals, const FramePlans& plans,
                           const PollPlans& polls)
    : globals_(globals), context_(unit.module().getContext()) {
  IRBuilder<> builder(context_);
  GlobalVariable* bodies = addBodies(plans, polls);
  GlobalVariable* imports = addGates(plans, polls);
  const proto::Estimates& estimates = unit.description().estimates();
  SmallVector<Constant*> fields = {ConstantPointerNull::get(builder.getPtrTy()),
                                   builder.getInt64(0),
                                   globals.unit(),
                                   bodies,
                                   imports,
                                   builder.getInt32(1),
                                   builder.getInt32(bytesOf(*bodies)),
                                   builder.getInt32(polls.size()),
                                   builder.getInt32(bytesOf(*imports) / sizeof(abi::Import)),
                                   builder.getInt32(estimates.counters()),
                                   builder.getInt32(estimates.tables()),
                                   builder.getInt32(estimates.bursts_counter()),
                                   builder.getInt32(0),
                                   builder.getInt64(0)};
  light_ = globals.addConstant(ConstantStruct::getAnon(fields), "light");
  fields[0] = byteOf(light_, offsetof(abi::LightUnit, odd));
  light_->setInitializer(ConstantStruct::getAnon(fields));
  light_->setConstant(false);
  light_->setExternallyInitialized(true);
}

GlobalVariable* LightGlobals::addBodies(const FramePlans& plans, const PollPlans& polls) const {
  std::vector<uint32_t> words(polls.size());
  for (const auto& [function, points] : polls) {
    const FramePlan& plan = plans.find(function)->second;
    words.resize(alignTo(words.size(), alignof(abi::Body) / sizeof(uint32_t)));
    words[plan.body] = words.size() * sizeof(uint32_t);
    append_range(words, globals_.wordsOfBody(*function, plan));
  }
  return globals_.addConstant(ConstantDataArray::get(context_, words), "bodies");
}

// Returns the imports. The calls of one function share its gate, and an indirect call has its own.
GlobalVariable* LightGlobals::addGates(const FramePlans& plans, const PollPlans& polls) {
  std::vector<uint32_t> words;
  std::map<uint32_t, uint64_t> import_offsets;
  std::vector<std::tuple<uint32_t, uint32_t, uint64_t>> direct;
  std::vector<std::pair<uint32_t, uint32_t>> indirect;
  for (const auto& [function, points] : polls) {
    const FramePlan& plan = plans.find(function)->second;
    for (const PollPoint& point : points) {
      if (point.kind != PollPoint::Kind::kGatedCall) continue;
      const abi::SlotShape& shape = plan.shapes[point.slot];
      if (shape.kind == abi::SlotKind::kIndirect) {
        indirect.emplace_back(plan.body, point.slot);
        continue;
      }
      const auto [place, added] =
          import_offsets.try_emplace(shape.symbol, words.size() * sizeof(uint32_t));
      if (added) words.insert(words.end(), {shape.symbol, 0});
      direct.emplace_back(plan.body, point.slot, place->second + offsetof(abi::Import, gate));
    }
  }
  GlobalVariable* imports =
      globals_.addConstant(ConstantDataArray::get(context_, words), "imports");
  imports->setConstant(false);
  for (const auto& [body, slot, offset] : direct) gates_[{body, slot}] = byteOf(imports, offset);
  GlobalVariable* own = !indirect.empty() ? globals_.addZeros(indirect.size(), "gates") : nullptr;
  for (const auto [index, call] : enumerate(indirect)) gates_[call] = byteOf(own, index);
  return imports;
}

}  // namespace pathprof
