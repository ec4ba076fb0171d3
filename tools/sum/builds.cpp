// Takes parts from the newest on, and puts each in the first build of its program that it fits.
#include "tools/sum/builds.h"

#include <algorithm>
#include <filesystem>
#include <numeric>

#include <absl/container/flat_hash_map.h>

namespace pathprof {
namespace {

// Format 1.0 has no fingerprints.
uint64_t codeOf(uint64_t id, const proto::Description& description) {
  return description.fingerprint() != 0 ? description.fingerprint() : id;
}

std::vector<uint64_t> codeOf(const PartSum& part) {
  std::vector<uint64_t> code;
  code.reserve(part.modules.size());
  for (const auto& [id, module] : part.modules) code.push_back(codeOf(id, *module->description));
  std::ranges::sort(code);
  return code;
}

// For each source file, by a number that stands for it, the sorted fingerprints of its modules. A
// file has several where it is compiled several times with different flags.
using ModulesBySource = absl::flat_hash_map<size_t, std::vector<uint64_t>>;

// A source is known by its path and, in case the whole tree has moved, by the way to it from the
// source of `main`. All that is linked into the executable also counts as one source.
class SourceNumbering {
 public:
  ModulesBySource of(const PartSum& part) {
    std::filesystem::path home;
    for (const auto& [id, module] : part.modules) {
      const Source& source = sourceOf(id, *module->description);
      if (source.has_main) home = source.path.parent_path();
    }
    ModulesBySource modules;
    for (const auto& [id, module] : part.modules) {
      const Source& source = sources_.at(id);
      const uint64_t code = codeOf(id, *module->description);
      modules[source.number].push_back(code);
      if (source.has_main || module->description->for_executable()) {
        modules[kExecutable].push_back(code);
      }
      if (home.empty()) continue;
      modules[numberOf("main: " + source.path.lexically_relative(home).string())].push_back(code);
    }
    for (auto& [source, codes] : modules) std::ranges::sort(codes);
    return modules;
  }

 private:
  static constexpr size_t kExecutable = 0;

  struct Source {
    std::filesystem::path path;
    size_t number = 0;
    bool has_main = false;
  };

  const Source& sourceOf(uint64_t id, const proto::Description& description) {
    const auto [entry, is_new] = sources_.try_emplace(id);
    Source& source = entry->second;
    if (!is_new) return source;
    source.path =
        (std::filesystem::path(description.directory()) / description.source()).lexically_normal();
    source.number = numberOf(source.path);
    source.has_main = std::ranges::any_of(description.functions(), [](const proto::Function& each) {
      return each.symbol() == "main" && !each.local() && each.origin() == 0;
    });
    return source;
  }

  size_t numberOf(const std::string& name) {
    return numbers_.try_emplace(name, numbers_.size() + 1).first->second;
  }

  absl::flat_hash_map<std::string, size_t> numbers_;
  absl::flat_hash_map<uint64_t, Source> sources_;
};

bool fits(const ModulesBySource& part, const ModulesBySource& build) {
  return std::ranges::all_of(part, [&](const auto& entry) {
    const auto other = build.find(entry.first);
    return other == build.end() || std::ranges::includes(other->second, entry.second) ||
           std::ranges::includes(entry.second, other->second);
  });
}

// For each part, the first one that it is linked to by shared paths or equal code.
std::vector<size_t> findPrograms(const std::vector<PartSum*>& parts) {
  std::vector<size_t> leaders(parts.size());
  std::iota(leaders.begin(), leaders.end(), 0);
  const auto leader = [&](size_t part) {
    while (leaders[part] != part) part = leaders[part] = leaders[leaders[part]];
    return part;
  };
  absl::flat_hash_map<std::string, size_t> part_of_path;
  absl::flat_hash_map<std::vector<uint64_t>, size_t> part_of_code;
  for (size_t i = 0; i < parts.size(); ++i) {
    const auto link = [&](auto& first_parts, const auto& key) {
      const size_t a = leader(first_parts.try_emplace(key, i).first->second);
      const size_t b = leader(i);
      leaders[std::max(a, b)] = std::min(a, b);
    };
    link(part_of_code, codeOf(*parts[i]));
    link(part_of_path, parts[i]->summary.program());
    for (const std::string& path : parts[i]->summary.programs().names()) link(part_of_path, path);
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

absl::flat_hash_map<uint64_t, Lineage> findLineages(const std::vector<Build>& builds) {
  absl::flat_hash_map<uint64_t, Lineage> lineages;
  absl::flat_hash_map<std::pair<size_t, uint64_t>, uint64_t> latest;  // By program and code.
  for (uint32_t index = 0; index < builds.size(); ++index) {
    const Build& build = builds[index];
    for (const PartSum* part : build.parts) {
      const std::vector<uint64_t> all_code = codeOf(*part);
      for (const auto& [id, module] : part->modules) {
        const auto [entry, is_new] = lineages.try_emplace(id);
        Lineage& lineage = entry->second;
        if (is_new || lineage.builds.back() != index) lineage.builds.push_back(index);
        // Equal files that are in one process are two files, and not one that has moved.
        const uint64_t code = codeOf(id, *module->description);
        if (std::ranges::equal_range(all_code, code).size() > 1) continue;
        const uint64_t later =
            latest.try_emplace({build.program, code}, lineage.moved_to.value_or(id)).first->second;
        if (is_new && later != id) lineage.moved_to = later;
      }
    }
  }
  return lineages;
}

}  // namespace pathprof
