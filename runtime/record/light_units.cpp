#include "runtime/record/light_units.h"

#include "runtime/base/lock_free.h"
#include "runtime/memory/arena.h"
#include "runtime/memory/this_process.h"
#include "runtime/system/frame_rules.h"
#include "runtime/system/own_stack.h"

namespace pathprof::rt {
namespace {

struct Callable {
  uint64_t key;  // A symbol's hash, or an address.
  Callable* children[2];
  bool polls;
};

KnownUnit* known_units;
uint32_t known_unit_count;
Callable *polling_symbols, *seen_targets;

}  // namespace

void learnUnit(const abi::LightUnit& light) {
  findOrAdd(known_units, light.unit->id, [&]() -> KnownUnit* {
    auto* known = allocate<KnownUnit>(process->arena);
    if (known == nullptr) return nullptr;
    copyBytes(&known->unit, light.unit, sizeof known->unit);
    known->bodies = static_cast<const uint32_t*>(keep(light.bodies, light.bodies_size).data);
    known->body_count = known->bodies != nullptr ? light.body_count : 0;
    for (uint32_t index = 0; index < known->body_count; index++) {
      const abi::Body& body = known->body(index);
      for (uint32_t i = 0; i < body.symbols; i++) {
        findOrAdd(polling_symbols, body.symbolHashes()[i],
                  [] { return allocate<Callable>(process->arena); });
      }
    }
    fetchAdd(known_unit_count, 1);
    return known;
  });
}

const KnownUnit* unitOf(const abi::BodyMark& mark) {
  const KnownUnit* known = find(known_units, mark.unit);
  return known != nullptr && mark.body < known->body_count ? known : nullptr;
}

bool isPollingSymbol(uint32_t symbol) { return find(polling_symbols, symbol) != nullptr; }

bool isPollingFunction(uintptr_t address) {
  const Callable* seen = findOrAdd(seen_targets, address, [&] {
    auto* made = allocate<Callable>(process->arena);
    if (made == nullptr) return made;
    onOwnStack([&] { keepingVectorRegisters([&] { made->polls = hasBodyMark(address); }); });
    return made;
  });
  return seen != nullptr && seen->polls;
}

void openGates(abi::LightUnit& light) {
  const uint32_t count = load(known_unit_count);
  if (load(light.known_units) == count) return;
  store(light.known_units, count);
  for (uint32_t i = 0; i < light.import_count; i++) {
    abi::Import& import = light.imports[i];
    if (load(import.gate) == abi::Gate::kUnknown && isPollingSymbol(import.symbol)) {
      store(import.gate, abi::Gate::kCalleePolls);
    }
  }
}

void seeTarget(abi::Gate& gate, uintptr_t address) {
  const abi::Gate old = load(gate);
  if (old == abi::Gate::kCallerPolls) return;
  if (!isPollingFunction(address)) return store(gate, abi::Gate::kCallerPolls);
  if (old == abi::Gate::kUnknown) replace(gate, old, abi::Gate::kCalleePolls);
}

}  // namespace pathprof::rt
