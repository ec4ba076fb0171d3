// Reads clang's counters and value sites out of a unit's block counts, counters and keyed tables.
#include "tools/pgo/records.h"

#include <algorithm>
#include <array>

#include "tools/model/estimates.h"
#include "tools/pgo/mended_flow.h"
#include "tools/sum/recording.h"

namespace pathprof {
namespace {

// The size that stands for each of clang's classes.
constexpr std::array<uint64_t, 22> kSizeClasses = {
    0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 16, 17, 32, 33, 64, 65, 128, 129, 256, 257, 512, 513};

// Code that this many bursts all missed is unlikely to have been 0.003% of the work.
constexpr double kBurstsToCallCold = 100'000;

// The first bursts of a process are close together, and say nothing of the rest of it.
bool sawEnough(const Sampling& sampling) {
  return sampling.doubt() == 0 || sampling.events / sampling.weight >= kBurstsToCallCold;
}

ValueSite callSite(const RecordedModule& module, uint32_t table) {
  ValueSite site;
  for (const KeyedCount& entry :
       std::ranges::equal_range(module.keyed, table, {}, &KeyedCount::table)) {
    if (entry.count > 0) site.push_back({entry.target, entry.count});
  }
  return site;
}

ValueSite sizeSite(const RecordedModule& module, uint32_t first_counter) {
  ValueSite site;
  for (size_t i = 0; i < kSizeClasses.size(); ++i) {
    const uint64_t count = module.counters[first_counter + i];
    if (count > 0) site.push_back({kSizeClasses[i], count});
  }
  return site;
}

PgoRecord rebuild(const RecordedModule& module, const proto::Pgo& pgo, const GraphCounts& graph) {
  PgoRecord record;
  record.name = pgo.name();
  record.hash = pgo.hash();
  record.exact = graph.certainty == Certainty::kExact || graph.errors;
  for (const proto::Pgo::Source& source : pgo.counters()) {
    record.counters.push_back(source.has_block()     ? graph.blocks[source.block()]
                              : source.has_counter() ? module.counters[source.counter()]
                                                     : 0);
  }
  for (uint32_t table : pgo.call_tables()) record.call_sites.push_back(callSite(module, table));
  for (uint32_t first : pgo.size_counters()) record.size_sites.push_back(sizeSite(module, first));
  return record;
}

}  // namespace

std::vector<UnitRecords> pgoRecords(const Profile& profile, std::span<const uint32_t> units) {
  std::vector<std::vector<CopyCounts>> counts = countUnits(*profile.recording);
  const Sampling sampling = samplingOf(*profile.recording);
  std::vector<UnitRecords> result;
  for (const uint32_t unit : units) {
    const RecordedModule& module = profile.recording->modules[unit];
    UnitRecords& out = result.emplace_back();
    out.directory = module.description->directory();
    for (int index = 0; index < module.description->functions_size(); ++index) {
      const proto::Function& described = module.description->functions(index);
      const proto::Pgo& pgo = described.pgo();
      if (pgo.name().empty() || pgo.counters().empty()) continue;
      GraphCounts& graph = counts[unit][index].graph;
      if (graph.errors && !graph.paths.empty()) {
        graph.blocks = mendFlow(described.graph(), graph, sampling.doubt());
      } else if (graph.errors) {
        // Its calls may all have been pre-inlined. But if none was seen, a sample says that it ran.
        const Function& function = profile.functions[profile.units[unit].functions[index]];
        const bool was_missed = function.all_calls.value == 0 && function.total.wall_ns > 0;
        if (was_missed || !sawEnough(sampling)) {
          out.left_to_clang.push_back(pgo.name());
          continue;
        }
      }
      PgoRecord& record = out.records.emplace_back(rebuild(module, pgo, graph));
      if (described.origin() != 0) {
        record.directory = module.description->origins(described.origin() - 1).directory();
      }
    }
  }
  return result;
}

}  // namespace pathprof
