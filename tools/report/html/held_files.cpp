#include "tools/report/html/held_files.h"

#include <algorithm>
#include <functional>
#include <tuple>

#include "proto/module.pb.h"

namespace pathprof {
namespace {

// Files are taken whole, the hottest first, until they have this many lines of code.
constexpr size_t kEnoughLines = 100'000;

std::vector<FileFigures> sumFiles(const Profile& profile, const LineTable& table) {
  std::vector<FileFigures> files(profile.files.size());
  for (FileId id = 0; id < files.size(); ++id) {
    for (const LineFigures& line : table[id]) {
      addTo(files[id].ns, line.selfNs(Clock::kWall));
      addTo(files[id].count, line.count.value);
    }
    files[id].ran = files[id].count > 0;
  }
  for (FunctionId id = 0; id < profile.functions.size(); ++id) {
    const Function& function = profile.functions[id];
    if (!function.definition.known()) continue;
    FileFigures& file = files[function.definition.file];
    file.ran |= function.ran();
    // With no graph, as in mode TIME, a function's own time is on none of its lines.
    if (function.variants.empty() && !function.charged_to_caller) {
      addTo(file.ns, profile.measured(id).self.wall_ns);
    }
  }
  return files;
}

}  // namespace

HeldFiles::HeldFiles(const Profile& profile, const LineTable& table, bool show_system)
    : files_(sumFiles(profile, table)) {
  for (FileId id = 0; id < files_.size(); ++id) {
    files_[id].shown = files_[id].ran && (show_system || !profile.files[id].is_system);
  }
  chooseHottest(table);
  hosts_.reserve(profile.functions.size());
  for (const Function& function : profile.functions) {
    hosts_.push_back(!leaves_any_out_ ||
                     std::ranges::any_of(function.variants, [&](const Variant& variant) {
                       return hasHeldCode(profile, variant);
                     }));
  }
}

void HeldFiles::chooseHottest(const LineTable& table) {
  std::vector<std::tuple<uint64_t, uint64_t, FileId>> ranked;
  for (FileId id = 0; id < files_.size(); ++id) {
    if (files_[id].shown) ranked.emplace_back(files_[id].ns, files_[id].count, id);
  }
  std::ranges::sort(ranked, std::greater());
  size_t lines = 0;
  for (const auto& [ns, count, id] : ranked) {
    files_[id].held = lines < kEnoughLines;
    leaves_any_out_ |= !files_[id].held;
    lines += table[id].size();
  }
}

bool HeldFiles::hasHeldCode(const Profile& profile, const Variant& variant) const {
  const Unit& unit = profile.units[variant.unit];
  bool has_lines = false;
  for (const proto::Block& block : profile.graph(variant).blocks()) {
    for (uint32_t location : block.locations()) {
      for (; location != 0; location = unit.description->locations(location - 1).inlined_at()) {
        const SourceLine at = unit.line(location);
        if (at.known() && holds(at)) return true;
        has_lines |= at.known();
      }
    }
  }
  return !has_lines;
}

HeldDecisions HeldFiles::decisions(PathModel& model) const {
  HeldDecisions held;
  BranchTally whole(model);
  for (FunctionId id = 0; id < hosts_.size(); ++id) {
    if (!hosts_[id]) continue;
    BranchTally own(model);
    own.add(id);
    whole.add(own);
    for (DecisionCounts& counts : own.all()) {
      if (!holds(model.decisions.decision(counts.decision).at)) continue;
      std::vector<HeldDecisions::Copy>& copies = held.copies[counts.decision];
      copies.push_back({id, std::move(counts)});
    }
  }
  for (auto& [decision, copies] : held.copies) {
    std::ranges::stable_sort(copies, std::greater(), [](const HeldDecisions::Copy& copy) {
      return copy.counts.count.value;
    });
  }
  held.sums = whole.all();
  std::erase_if(held.sums,
                [&](const DecisionCounts& sum) { return !held.copies.contains(sum.decision); });
  return held;
}

}  // namespace pathprof
