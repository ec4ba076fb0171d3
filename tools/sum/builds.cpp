// Takes parts from the newest on, and puts each in the first build of its program that it fits.
#include "tools/sum/builds.h"

#include <algorithm>
#include <filesystem>
#include <numeric>

#include <absl/container/flat_hash_map.h>

namespace pathprof {
namespace {

// For each source file, by a number that stands for it, the sorted ids of its modules. A file has
// several where it is compiled several times with different flags.
using ModulesBySource = absl::flat_hash_map<size_t, std::vector<uint64_t>>;

class SourceNumbering {
 public:
  ModulesBySource of(const PartSum& part) {
    ModulesBySource modules;
    for (const auto& [id, module] : part.modules) {
      const auto [entry, is_new] = sources_of_module_.try_emplace(id);
      if (is_new) entry->second = sourcesOf(*module->description);
      for (const size_t source : entry->second) modules[source].push_back(id);
    }
    return modules;
  }

 private:
  static constexpr size_t kSourceOfMain = 0;

  std::vector<size_t> sourcesOf(const proto::Description& description) {
    const std::string source =
        (std::filesystem::path(description.directory()) / description.source()).lexically_normal();
    std::vector<size_t> sources = {sources_.try_emplace(source, sources_.size() + 1).first->second};
    const auto is_main = [](const proto::Function& function) {
      return function.symbol() == "main" && !function.local();
    };
    if (std::any_of(description.functions().begin(), description.functions().end(), is_main)) {
      sources.push_back(kSourceOfMain);
    }
    return sources;
  }

  absl::flat_hash_map<std::string, size_t> sources_;
  absl::flat_hash_map<uint64_t, std::vector<size_t>> sources_of_module_;
};

bool fits(const ModulesBySource& part, const ModulesBySource& build) {
  return std::ranges::all_of(part, [&](const auto& entry) {
    const auto other = build.find(entry.first);
    return other == build.end() || std::ranges::includes(other->second, entry.second) ||
           std::ranges::includes(entry.second, other->second);
  });
}

// For each part, the first one that it is linked to by shared paths.
std::vector<size_t> findPrograms(const std::vector<PartSum*>& parts) {
  std::vector<size_t> leaders(parts.size());
  std::iota(leaders.begin(), leaders.end(), 0);
  const auto leader = [&](size_t part) {
    while (leaders[part] != part) part = leaders[part] = leaders[leaders[part]];
    return part;
  };
  absl::flat_hash_map<std::string, size_t> part_of_path;
  for (size_t i = 0; i < parts.size(); ++i) {
    const auto link = [&](const std::string& path) {
      const size_t a = leader(part_of_path.try_emplace(path, i).first->second);
      const size_t b = leader(i);
      leaders[std::max(a, b)] = std::min(a, b);
    };
    link(parts[i]->summary.program());
    for (const std::string& path : parts[i]->summary.programs().names()) link(path);
  }
  for (size_t i = 0; i < parts.size(); ++i) leaders[i] = leader(i);
  return leaders;
}

}  // namespace

std::vector<Build> findBuilds(Totals& totals) {
  std::vector<PartSum*> parts;
  parts.reserve(totals.parts.size());
  for (auto& [ids, part] : totals.parts) parts.push_back(&part);
  std::ranges::sort(parts, [](const PartSum* a, const PartSum* b) {
    const uint64_t a_start = a->summary.last_start_unix_ns();
    const uint64_t b_start = b->summary.last_start_unix_ns();
    if (a_start != b_start) return a_start > b_start;
    return std::ranges::lexicographical_compare(a->modules, b->modules);
  });
  const std::vector<size_t> programs = findPrograms(parts);

  SourceNumbering numbering;
  std::vector<Build> builds;
  std::vector<ModulesBySource> modules_of_build;
  std::vector<std::vector<size_t>> builds_of_program(parts.size());
  for (size_t i = 0; i < parts.size(); ++i) {
    const ModulesBySource modules = numbering.of(*parts[i]);
    std::vector<size_t>& candidates = builds_of_program[programs[i]];
    auto build = std::ranges::find_if(
        candidates, [&](size_t index) { return fits(modules, modules_of_build[index]); });
    if (build == candidates.end()) {
      builds.push_back({.parts = {}, .program = programs[i], .age = candidates.size()});
      modules_of_build.emplace_back();
      build = candidates.insert(build, builds.size() - 1);
    }
    builds[*build].parts.push_back(parts[i]);
    for (const auto& [source, ids] : modules) {
      std::vector<uint64_t>& known = modules_of_build[*build][source];
      if (ids.size() > known.size()) known = ids;
    }
  }
  return builds;
}

}  // namespace pathprof
