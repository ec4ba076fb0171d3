#include "pass/link/linked_units.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/xxhash.h>

#include "pass/ir/inlining.h"
#include "pass/ir/markers.h"
#include "pass/link/callee_signs.h"
#include "pass/link/importer.h"
#include "pass/link/notes.h"
#include "pass/link/renumbering.h"
#include "pass/link/set_aside.h"
#include "pass/link/two_bodies.h"

namespace pathprof {

using namespace llvm;

namespace {

// The first counter of the function's unit. It goes with any clone, or part that is split off.
constexpr StringLiteral kMemberAttribute = "pathprof-unit";

// That of code with no markers: it was not instrumented, or is lowered already.
constexpr uint32_t kNoKind = 0;

// What holds of all the code in a description.
uint32_t kindOf(const Unit::Saved& unit) {
  const proto::Description& description = unit.description;
  return description.mode() << 3 | unit.fibers << 2 | description.preinlined() << 1 |
         description.pgo_obstacle().empty();
}

void forbidInlining(CallBase& call) {
  call.removeFnAttr(Attribute::AlwaysInline);
  call.setIsNoInline();
}

bool isCalledOnlyFromWithin(const Function& function) {
  return function.hasLocalLinkage() && all_of(function.users(), [&](const User* user) {
           const auto* call = dyn_cast<CallBase>(user);
           return call != nullptr && call->getModule() == function.getParent();
         });
}

}  // namespace

// Makes the code in the module one unit's own.
class LinkedUnits::Adoption {
 public:
  Adoption(const LinkedUnits& all, const Member& home, Unit& unit)
      : all_(all), home_(home), unit_(unit) {}

  void run() {
    const Renumbering numbers = {
        std::bind_front(&Adoption::counter, this), std::bind_front(&Adoption::table, this),
        std::bind_front(&Adoption::function, this), std::bind_front(&Adoption::tag, this)};
    std::vector<uint64_t> code = {home_.saved.description.fingerprint()};
    for (Function& each : unit_.module()) {
      if (each.isDeclaration()) continue;
      renumber(each, numbers);
      nameScopes(each);
      code.push_back(each.getInstructionCount());
      const std::optional<uint32_t> index = unit_.indexOf(each);
      if (index && !isCalledOnlyFromWithin(each))
        unit_.function(*index).clear_all_calls_are_listed();
    }
    for (auto& [member, importer] : importers_) {
      importer->copyHosts();
      code.push_back(member->saved.description.fingerprint());
    }
    unit_.description().set_fingerprint(xxh3_64bits(
        ArrayRef(reinterpret_cast<const uint8_t*>(code.data()), code.size() * sizeof code[0])));
  }

 private:
  Importer& from(const Member& member) {
    std::unique_ptr<Importer>& importer = importers_[&member];
    if (importer == nullptr) importer = std::make_unique<Importer>(member.saved, unit_);
    return *importer;
  }

  // Promotion gives a marker to each counter that it cannot rule out, and that can be anyone's.
  std::optional<uint32_t> counter(uint32_t number) {
    const Member& member = all_.memberWith(&Bases::counter, number);
    const uint32_t own = number - member.bases.counter;
    if (member.kind != home_.kind || own >= member.saved.description.counters())
      return std::nullopt;
    return &member == &home_ ? own : from(member).counter(own);
  }

  uint32_t table(uint32_t number) {
    const Member& member = all_.memberWith(&Bases::table, number);
    const uint32_t own = number - member.bases.table;
    return &member == &home_ ? own : from(member).table(own);
  }

  uint32_t function(uint32_t number, bool runs_graph) {
    const Member& member = all_.memberWith(&Bases::function, number);
    const uint32_t own = number - member.bases.function;
    return &member == &home_ ? own : from(member).function(own, runs_graph);
  }

  uint32_t tag(uint32_t number) {
    const Member& member = all_.memberWith(&Bases::tag, number);
    const uint32_t own = number - member.bases.tag;
    return &member == &home_ ? own : from(member).tag(own);
  }

  void nameScopes(const Function& code) {
    nameScope(code.getSubprogram());
    for (const Instruction& instruction : instructions(code)) {
      for (const DILocation* at = locationOf(instruction); at != nullptr && seen_.insert(at).second;
           at = at->getInlinedAt()) {
        nameScope(at->getScope()->getSubprogram());
        if (at->getLine() != 0) nameScope(at->getFile());
      }
    }
  }

  void nameScope(const DIScope* scope) {
    const auto found = all_.scopes_.find(scope);
    if (found == all_.scopes_.end() || !seen_.insert(scope).second) return;
    const auto [member, index] = found->second;
    if (isa<DIFile>(scope))
      return unit_.setIndex(*scope, unit_.file(member->saved.description.files(index)));
    unit_.setIndex(*scope,
                   member == &home_ ? index : from(*member).function(index, /*with_graph=*/false));
  }

  const LinkedUnits& all_;
  const Member& home_;
  Unit& unit_;
  MapVector<const Member*, std::unique_ptr<Importer>> importers_;
  DenseSet<const MDNode*> seen_;
};

std::unique_ptr<LinkedUnits> LinkedUnits::takeUp(Module& module) {
  const std::vector<Gate> gates = Gate::allIn(module);
  auto units = std::make_unique<LinkedUnits>(module);
  for (Function& function : module) {
    const MDNode* record = recordOfConstructor(function);
    if (Member* member = record != nullptr ? units->memberFor(*record) : nullptr) {
      member->is_defined_here = true;
      emptyConstructor(function);
    }
  }
  for (const Gate& gate : gates) {
    Function& function = gate.function();
    const MDNode& note = gate.note();
    if (const Member* member = units->memberFor(recordIn(note))) {
      gate.open();
      units->takeUp(function, note, *member);
    }
  }
  if (units->members_.empty()) return nullptr;
  takeDownSigns(module);
  units->keepKindsApart();
  return units;
}

LinkedUnits::Member* LinkedUnits::memberFor(const MDNode& record) {
  const auto [place, added] = by_record_.try_emplace(&record);
  std::optional<Unit::Saved> saved = added ? readRecord(module_, record) : std::nullopt;
  if (!saved) return place->second;
  const uint32_t kind = kindOf(*saved);
  Member& member = members_.emplace_back(Member{std::move(*saved), ends_, kind});
  // One counter more gives each unit a base of its own.
  ends_.counter += member.saved.description.counters() + 1;
  ends_.table += member.saved.keyed_entries;
  ends_.function += member.saved.description.functions_size();
  ends_.tag += member.saved.tagged_calls.size();
  return place->second = &member;
}

void LinkedUnits::takeUp(Function& function, const MDNode& note, const Member& member) {
  const Bases& bases = member.bases;
  function.addFnAttr(kMemberAttribute, std::to_string(bases.counter));
  renumber(function, {[&](uint32_t counter) { return bases.counter + counter; },
                      [&](uint32_t table) { return bases.table + table; },
                      [&](uint32_t index, bool) { return bases.function + index; },
                      [&](uint32_t tag) { return bases.tag + tag; }});
  for (const auto& [scope, index] : scopesIn(note)) {
    scopes_.try_emplace(scope, &member, index);
    // A coroutine's paths are worked out from the counts of all its parts, which must be in one
    // unit.
    if (isa<DISubprogram>(scope) && member.saved.traits[index].is_coroutine) {
      function.removeFnAttr(Attribute::AlwaysInline);
      function.addFnAttr(Attribute::NoInline);
    }
  }
}

// A call between kinds stays a call, as it is without LTO. So must one through a pointer that might
// turn out to be such a call.
void LinkedUnits::keepKindsApart() const {
  const auto kind_of = [&](const Function& function) {
    const Member* member = memberOf(function);
    return member != nullptr ? member->kind : kNoKind;
  };
  SmallDenseSet<uint32_t> behind_pointers;
  for (const Function& function : module_) {
    if (!function.isDeclaration() && !function.hasFnAttribute(Attribute::NoInline) &&
        function.hasAddressTaken()) {
      behind_pointers.insert(kind_of(function));
    }
  }
  for (Function& function : module_) {
    const uint32_t kind = kind_of(function);
    const bool may_reach_others = behind_pointers.size() > behind_pointers.count(kind);
    for (Instruction& instruction : instructions(function)) {
      if (!isRealCall(instruction)) continue;
      auto& call = cast<CallBase>(instruction);
      const auto* callee =
          dyn_cast<Function>(call.getCalledOperand()->stripPointerCastsAndAliases());
      if (callee != nullptr ? !callee->isDeclaration() && kind_of(*callee) != kind
                            : may_reach_others) {
        forbidInlining(call);
      }
    }
  }
}

const LinkedUnits::Member* LinkedUnits::memberOf(const Function& function) const {
  uint32_t base = 0;
  if (function.getFnAttribute(kMemberAttribute).getValueAsString().getAsInteger(10, base))
    return nullptr;
  return &memberWith(&Bases::counter, base);
}

const LinkedUnits::Member& LinkedUnits::memberWith(uint32_t Bases::* kind, uint32_t number) const {
  return *std::prev(
      partition_point(members_, [&](const Member& each) { return each.bases.*kind <= number; }));
}

Unit* LinkedUnits::wholeFor(const Function& function) {
  const Member* own = memberOf(function);
  if (own == nullptr) return nullptr;
  const proto::Description::Mode mode = own->saved.description.mode();
  if (const auto found = wholes_.find(mode); found != wholes_.end()) return &found->second;
  Unit::Saved whole;
  whole.description.set_mode(mode);
  whole.description.set_counters(ends_.counter);
  for (const Member& member : members_) {
    for (const proto::Function& each : member.saved.description.functions()) {
      whole.description.add_functions()->set_calls_counter(member.bases.counter +
                                                           each.calls_counter());
    }
  }
  return &wholes_.try_emplace(mode, module_, whole).first->second;
}

void LinkedUnits::forEachUnit(function_ref<void(const Unit::Saved&, Adopt)> lower) {
  std::vector<Function*> all;
  DenseMap<const Member*, std::vector<Function*>> by_member;
  for (Function& function : module_) {
    if (function.hasAvailableExternallyLinkage()) function.deleteBody();
    if (function.isDeclaration()) continue;
    all.push_back(&function);
    by_member[memberOf(function)].push_back(&function);
  }
  SetAside others(module_, all);
  for (const Member& member : members_) {
    if (!member.is_defined_here) continue;
    for (Function* function : by_member[&member]) others.putBack(*function);
    lower(member.saved, [&](Unit& unit) { Adoption(*this, member, unit).run(); });
    others.takeOutAll();
  }
}

}  // namespace pathprof
