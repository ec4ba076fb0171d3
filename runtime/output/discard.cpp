#include "runtime/output/discard.h"

#include "runtime/encode/takings.h"

namespace pathprof::rt {
namespace {

void discardCounts(CounterBlock& block, uint64_t plain_counters) {
  for (uint64_t i = 0; i < plain_counters; i++) markWritten(block.counters[i], block.written[i]);
  for (KeyedRecord* record = load(block.keyed); record != nullptr; record = record->next) {
    markWritten(*record->count, record->written);
  }
}

void discardTree(ThreadProfile& profile) {
  markWritten(profile.threads, profile.written_threads);
  markWritten(profile.cpu_ns, profile.written_cpu_ns);
  for (abi::Record* record = load(profile.records); record != nullptr; record = record->next) {
    markWritten(record->frame->calls, record->written_calls);
    clearFigure(record->longest_ns);
    for (uint64_t& figure : record->figures) clearFigure(figure);
    if (RareFields* rare = load(record->rare)) {
      for (uint64_t& figure : rare->figures) clearFigure(figure);
    }
  }
}

}  // namespace

void discardFigures(Process& state, uint64_t now_ns) {
  advance(state.written_until_ns, now_ns);
  for (Module* module = load(state.modules); module != nullptr; module = module->next) {
    for (CounterBlock* block = load(module->blocks); block != nullptr; block = block->next) {
      discardCounts(*block, module->plain_counters);
    }
  }
  for (ThreadProfile* profile = load(state.profiles); profile != nullptr; profile = profile->next) {
    discardTree(*profile);
  }
}

}  // namespace pathprof::rt
