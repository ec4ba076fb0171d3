#include "runtime/record/counters.h"

#include "runtime/base/lock_free.h"
#include "runtime/memory/arena.h"
#include "runtime/memory/this_process.h"
#include "runtime/record/choosing.h"
#include "runtime/record/loaded_files.h"
#include "runtime/record/records.h"
#include "runtime/record/this_thread.h"
#include "runtime/system/dynamic_symbols.h"
#include "runtime/system/settings.h"
#include "runtime/system/system.h"

namespace pathprof::rt {
namespace {

// With random input, a function of 2^40 paths would otherwise take all memory.
constexpr uint64_t kMaxKeyedEntries = uint64_t{1} << 20;

abi::CountersHead& headOf(uint64_t* counters) {
  return reinterpret_cast<abi::CountersHead*>(counters)[-1];
}

CounterBlock* newBlock(Arena& hot, Arena& cold, const abi::Unit& unit) {
  const size_t plain = unit.plain_counters * sizeof(uint64_t);
  const size_t before = unit.keyed_entries * sizeof(abi::KeyedEntry) + sizeof(abi::CountersHead);
  auto* memory = static_cast<char*>(allocate(hot, roundUp(before + plain, kCacheLine)));
  auto* block = static_cast<CounterBlock*>(allocate(cold, sizeof(CounterBlock) + plain));
  if (memory == nullptr || block == nullptr) return nullptr;
  block->counters = reinterpret_cast<uint64_t*>(memory + before);
  block->written = reinterpret_cast<uint64_t*>(block + 1);
  headOf(block->counters).owner = block;
  return block;
}

// The stub marks the spare counters when it hands them out.
void adoptSpareCounts(const abi::Unit& unit, Module& module) {
  if (unit.spare_node->thread == nullptr) return;
  CounterBlock* block = newBlock(process->arena, process->arena, unit);
  if (block == nullptr) return;
  for (uint64_t i = 0; i < unit.plain_counters; i++) {
    if (unit.spare_counters[i] != 0) block->counters[i] = exchange(unit.spare_counters[i], 0);
  }
  push(module.blocks, block);
}

Module* moduleOf(const abi::Unit& unit, bool can_be_unloaded) {
  Module* made = nullptr;
  Module* module = findOrAdd(process->modules_by_id, unit.id, [&]() -> Module* {
    // This is tried again at each of the unit's entries, so a failure must use nothing up.
    if (load(process->module_count) >= abi::kMaxUnits) return report(kTooManyUnits), nullptr;
    const Bytes description = can_be_unloaded || settings.live
                                  ? keep(unit.description, unit.description_size)
                                  : Bytes{unit.description, unit.description_size};
    made = description.size != 0 ? allocate<Module>(process->arena) : nullptr;
    if (made == nullptr) return nullptr;
    made->index = fetchAdd(process->module_count, 1) + 1;
    made->plain_counters = unit.plain_counters;
    made->description = description;
    return made->index <= abi::kMaxUnits ? made : nullptr;
  });
  if (module != nullptr && module == made) push(process->modules, module);
  return module;
}

Address* addressRecord(uintptr_t address) {
  return findOrAdd(process->addresses, address, [] { return allocate<Address>(process->arena); });
}

// `target` is 0 in a table of paths.
void recordCount(CounterBlock& block, uint64_t& count, uint32_t table, uint64_t key,
                 uintptr_t target, uint64_t name_hash) {
  auto* record = allocate<KeyedRecord>(block.thread->cold);
  if (record == nullptr) return;
  record->count = &count;
  record->table = table;
  record->key = key;
  if (target != 0) {
    record->target = addressRecord(target);
    if (record->target == nullptr) return;
    if (name_hash != 0) store(record->target->name_hash, name_hash);
    // The target is about to be called. If it is instrumented, this sends it down its slow path,
    // where it says who it is. So no table of addresses keeps dead functions from being discarded.
    if (load(record->target->name_hash) == 0) {
      this_thread.head = &no_head;
      light_thread.words.stamp = kNoStamp;
    }
  }
  push(block.keyed, record);
}

uint64_t placeOf(uint64_t key, abi::KeyedTable table) {
  return key * abi::spreadOf(table) >> (64 - table.bits);
}

// Finds or adds the count of `key`, whose place in the table is `entry`. Returns null on failure.
uint64_t* findCount(abi::KeyedEntry* entry, uint64_t key, abi::KeyedTable table,
                    uint64_t name_hash) {
  CounterBlock* block = blockOf(reinterpret_cast<uintptr_t>(entry - placeOf(key, table)) -
                                abi::offsetOf(table) + abi::kCountersTag);
  if (block == nullptr) return nullptr;
  abi::KeyedEntry* made = nullptr;
  if (entry->key == 0 && replace(entry->key, 0, key)) {
    made = entry;
  } else if (entry->key != key) {
    Thread& thread = *block->thread;
    entry = findOrAdd(entry->children[0], key, [&]() -> abi::KeyedEntry* {
      if (thread.keyed_entries++ >= kMaxKeyedEntries) return report(kTooManyPaths), nullptr;
      return made = allocate<abi::KeyedEntry>(thread.cold);
    });
    if (entry == nullptr) return nullptr;
  }
  if (entry == made) {
    const uintptr_t target = table.holds_targets != 0 ? key : 0;
    recordCount(*block, entry->count, table.first_entry, key - target, target, name_hash);
  }
  return &entry->count;
}

}  // namespace

CounterBlock* blockOf(uintptr_t counters) {
  return static_cast<CounterBlock*>(
      headOf(reinterpret_cast<uint64_t*>(counters - abi::kCountersTag)).owner);
}

bool registerUnit(abi::Unit* unit, bool can_be_unloaded) {
  if (unit->is_light != 0) store(process->has_estimates, 1);
  Module* module = moduleOf(*unit, can_be_unloaded);
  if (module == nullptr) return false;
  adoptSpareCounts(*unit, *module);
  chooseFrames(*unit);
  store(unit->tls_offset, reinterpret_cast<char*>(&this_thread.head) - threadPointer());
  store(unit->counters_offset,
        offsetof(abi::ThreadHead, counters) + (module->index - 1) * sizeof(uintptr_t));
  return true;
}

uintptr_t countersOf(Thread& thread, const abi::Unit& unit) {
  uintptr_t& place =
      *reinterpret_cast<uintptr_t*>(reinterpret_cast<char*>(thread.head) + unit.counters_offset);
  if (place != 0) return place;
  Module* module = moduleOf(unit, true);
  CounterBlock* block = newBlock(thread.hot, thread.cold, unit);
  if (block == nullptr) return 0;
  block->thread = &thread;
  push(module->blocks, block);
  return place = reinterpret_cast<uintptr_t>(block->counters) + abi::kCountersTag;
}

void learnAddress(uintptr_t self, uint64_t name_hash, bool has_timers) {
  Address* address = self != 0 ? addressRecord(self) : nullptr;
  if (address == nullptr) return;
  if (name_hash != 0) store(address->name_hash, name_hash);
  store(address->has_timers, has_timers);
}

bool isKnownToHaveTimers(uintptr_t address) {
  const Address* known = find(process->addresses, address);
  return known != nullptr && load(known->has_timers);
}

Bytes nameOfAddress(uintptr_t address, uint64_t file) {
  Address* known = addressRecord(address);
  if (known != nullptr && file != 0 && load(known->file) == file) return known->name;
  Text<128> place;
  const char* letters = nameAddress(address, place);
  const Bytes name = keep(letters, length(letters));
  placeTarget(address, name);
  if (known != nullptr) known->name = name, store(known->file, file);
  return name;
}

void countKeyed(abi::KeyedEntry* entry, uint64_t key, abi::KeyedTable table, uint64_t name_hash) {
  if (uint64_t* count = findCount(entry, key, table, name_hash)) increment(*count);
}

uint64_t* countOfKey(uintptr_t counters, abi::KeyedTable table, uint64_t key) {
  auto* entries =
      reinterpret_cast<abi::KeyedEntry*>(counters - abi::kCountersTag + abi::offsetOf(table));
  return findCount(entries + placeOf(key, table), key, table, 0);
}

}  // namespace pathprof::rt
