#include "test/unit/runtime/record/fake_machine.h"

#include <cmath>

#include "runtime/memory/live_file.h"
#include "runtime/record/light.h"
#include "runtime/system/clock.h"
#include "runtime/system/dynamic_symbols.h"
#include "runtime/system/libc.h"
#include "runtime/system/own_stack.h"
#include "runtime/system/settings.h"
#include "runtime/system/variable_names.h"

namespace pathprof::fake {
namespace {

// As in the kernel's word, which shares its eight bytes with the clock's mode.
constexpr uint64_t kUpperHalf = uint64_t{1} << 32;

Machine* machine;
uint64_t still_word = 3;

}  // namespace

uint64_t Random::between(uint64_t least, uint64_t most) {
  const double place = static_cast<double>(below(1000)) / 1000;
  return std::llround(least * std::pow(static_cast<double>(most) / least, place));
}

Machine::Machine(const Hardware& hardware, uint64_t seed) : hardware(hardware), random(seed) {
  machine = this;
  pass(0, /*on_cpu=*/true);
  rt::tick_word = hardware.tick_ns != 0 ? &tick_word : &still_word;
}

void Machine::pass(uint64_t ns, bool on_cpu) {
  wall_ns += ns;
  running->wall_ns += ns;
  if (on_cpu) cpu_ns += ns, running->cpu_ns += ns;
  if (!on_cpu) switches++;
  if (is_ticking && hardware.tick_ns != 0) tick_word = kUpperHalf + wall_ns / hardware.tick_ns * 2;
}

void Machine::work(uint64_t ns) {
  while (hardware.slice_ns != 0 && ns >= slice_left_ns) {
    pass(slice_left_ns, /*on_cpu=*/true);
    ns -= slice_left_ns;
    pass(random.between(10 * kMicrosecond, 8 * kMillisecond), /*on_cpu=*/false);
    slice_left_ns = 1 + random.below(2 * hardware.slice_ns);
  }
  slice_left_ns -= ns;
  pass(ns, /*on_cpu=*/true);
}

void Machine::sleep(uint64_t ns) {
  sleeps++;
  pass(ns, /*on_cpu=*/false);
}

void Machine::restoreCheckpoint(int64_t jump_ns) { clock_offset_ns += jump_ns; }

void Machine::enterTimeNamespace(int64_t jump_ns) {
  clock_offset_ns += jump_ns;
  is_ticking = false;
  tick_word = 1;
}

}  // namespace pathprof::fake

namespace pathprof::rt {

using fake::machine;

const uint64_t* tick_word;
Settings settings;

bool hasTicks() { return tick_word != &fake::still_word; }

bool dropTickWordIfDead() {
  if (!hasTicks() || machine->is_ticking) return false;
  tick_word = &fake::still_word;
  return true;
}

void feignTick() { fake::still_word += 2; }

uint64_t now() {
  machine->readings++;
  machine->pass(machine->hardware.reading_ns, /*on_cpu=*/true);
  return machine->wall_ns + machine->clock_offset_ns;
}

void setClock(uint64_t ns) { machine->clock_offset_ns = ns - machine->wall_ns; }

uint64_t cpuTime(uint32_t /*tid*/) { return machine->cpu_ns; }

uint64_t countSleeps() { return machine->sleeps; }

uint64_t countSwitches() { return machine->switches; }

Tick readTick() {
  const uint64_t period = machine->hardware.tick_ns;
  const uint64_t since_tick = period != 0 ? machine->wall_ns % period : 0;
  return {*tick_word, machine->wall_ns - since_tick + machine->clock_offset_ns};
}

uint64_t measureYardstick(uint64_t /*clock_cost_ns*/) { return 1000; }

void addToLiveFile(Chunk& /*chunk*/, size_t /*filled*/) {}

void callAtThreadEnd(void (* /*handler*/)(void*)) {}

uint64_t identifyFileAt(uintptr_t /*address*/) { return 1; }

const char* pathOfFileAt(uintptr_t /*address*/) { return ""; }

void eachImportOfFileAt(uintptr_t /*address*/, void (* /*visit*/)(const char*, const char*)) {}

uint64_t nameVariable(uintptr_t /*address*/, VariableName& /*name*/) { return 0; }

void runOnOwnStack(void (*function)(void*), void* argument) { function(argument); }

abi::Record* findSilentThread(Thread& /*thread*/) { return nullptr; }

// A fake function's address is that of its name.
const char* nameAddress(uintptr_t address, Text<128>& /*place*/) {
  return reinterpret_cast<const char*>(address);
}

}  // namespace pathprof::rt
