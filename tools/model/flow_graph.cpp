#include "tools/model/flow_graph.h"

#include <algorithm>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "proto/module.pb.h"
#include "tools/model/code_costs.h"

namespace pathprof {
namespace {

constexpr int kMostEmptyBlocks = 8;

uint32_t inlinedAt(const Unit& unit, uint32_t location) {
  return location == 0 ? 0 : unit.description->locations(location - 1).inlined_at();
}

// Code that is inlined deeper than `viewpoint` is seen from there at the call that leads to it.
uint32_t seenFrom(const Unit& unit, uint32_t viewpoint, uint32_t location) {
  for (uint32_t level = inlinedAt(unit, viewpoint); inlinedAt(unit, location) != level;) {
    if (inlinedAt(unit, location) > level) {
      location = inlinedAt(unit, location);
    } else {
      level = inlinedAt(unit, level);
    }
  }
  return location;
}

uint32_t columnOf(const Unit& unit, uint32_t location) {
  return location == 0 ? 0 : unit.description->locations(location - 1).column();
}

// An edge is shown by a line that it leads to, but the optimiser can sink code from above the
// branch into the target block. So a line below the branch is preferred to one above it, and that
// to the branch's own line.
uint32_t targetOf(const Unit& unit, const proto::Graph& graph, uint32_t branch, uint32_t to) {
  const SourceLine from = unit.line(branch);
  uint32_t target = 0;
  for (int hops = 0; hops < kMostEmptyBlocks && target == 0; ++hops) {
    const proto::Block& block = graph.blocks(to);
    for (const uint32_t location : block.locations()) {
      const uint32_t seen = seenFrom(unit, branch, location);
      const SourceLine at = unit.line(seen);
      if (!at.known()) continue;
      if (at.file != from.file || at.line > from.line) return seen;
      if (target == 0 || (unit.line(target) == from && at != from)) target = seen;
    }
    if (block.edges_size() != 1) break;
    to = block.edges(0).to();
  }
  return target;
}

void appendLine(std::vector<SourceLine>& lines, SourceLine at) {
  if (at.known() && (lines.empty() || lines.back() != at)) lines.push_back(at);
}

// It takes only `end` of the last block's locations.
Route routeUpTo(const Profile& profile, const Variant& variant, std::span<const PathStep> steps,
                uint32_t end) {
  const Unit& unit = profile.units[variant.unit];
  Route route;
  for (const PathStep& step : steps) {
    const proto::Block& block = profile.graph(variant).blocks(step.block);
    std::span locations(block.locations().data(), block.locations_size());
    if (&step == &steps.back() && end < locations.size()) locations = locations.first(end);
    for (const uint32_t location : locations) {
      const Owner owner = ownerOf(profile, variant, location);
      appendLine(route.lines, unit.line(owner.location));
      if (inlinedAt(unit, owner.location) != 0 &&
          std::ranges::find(route.inlined, owner.function) == route.inlined.end()) {
        route.inlined.push_back(owner.function);
      }
    }
  }
  return route;
}

}  // namespace

std::string FlowEdge::label() const {
  constexpr size_t kMostCases = 6;
  if (kind == Kind::kUnwind) return "throws";
  if (kind == Kind::kDefault) return "default";
  if (kind == Kind::kJump) return "";
  const size_t shown = std::min(cases.size(), kMostCases);
  return absl::StrCat(
      "case ", absl::StrJoin(cases.begin(), cases.begin() + shown, ", "),
      shown < cases.size() ? absl::StrCat(" and ", cases.size() - shown, " more") : "");
}

FlowGraph flowGraph(const Profile& profile, const Variant& variant) {
  const Unit& unit = profile.units[variant.unit];
  const proto::Graph& graph = profile.graph(variant);
  FlowGraph flow{std::vector<FlowBlock>(graph.blocks_size())};
  uint32_t next_edge = 0;
  for (int i = 0; i < graph.blocks_size(); ++i) {
    const proto::Block& described = graph.blocks(i);
    FlowBlock& block = flow.blocks[i];
    block.count = variant.counts.blocks[i];
    block.certainty = variant.counts.ofBlock(i).certainty;
    block.error = variant.counts.ofBlock(i).error;
    block.instructions = instructionsIn(described);
    for (const uint32_t location : described.locations()) {
      appendLine(block.lines, unit.line(location));
      appendLine(block.own_lines, unit.line(seenFrom(unit, 0, location)));
    }
    // A branch that the optimiser made has no line, and is shown at its condition's.
    uint32_t branch = described.branch();
    for (int k = described.locations_size(); k > 0 && !unit.line(branch).known(); --k) {
      branch = described.locations(k - 1);
    }
    block.branch = unit.line(branch);
    block.branch_column = columnOf(unit, branch);
    for (const proto::Edge& edge : described.edges()) {
      const uint32_t target = targetOf(unit, graph, branch, edge.to());
      const Count count = variant.counts.ofEdge(next_edge++);
      block.edges.push_back({edge.to(),
                             static_cast<FlowEdge::Kind>(edge.kind()),
                             {edge.cases().begin(), edge.cases().end()},
                             count.value,
                             count.certainty,
                             unit.line(target),
                             columnOf(unit, target),
                             count.error});
    }
  }
  return flow;
}

Count FlowBlock::left() const {
  Count sum;
  for (const FlowEdge& edge : edges) sum += edge.taken();
  return sum;
}

bool FlowBlock::branches() const {
  return std::ranges::count_if(
             edges, [](const FlowEdge& edge) { return edge.kind != FlowEdge::Kind::kUnwind; }) > 1;
}

std::vector<SourceLine> pathLines(const Profile& profile, const Variant& variant,
                                  std::span<const PathStep> steps) {
  const Unit& unit = profile.units[variant.unit];
  const proto::Graph& graph = profile.graph(variant);
  std::vector<SourceLine> lines;
  for (const PathStep& step : steps) {
    for (const uint32_t location : graph.blocks(step.block).locations()) {
      appendLine(lines, unit.line(seenFrom(unit, 0, location)));
    }
  }
  return lines;
}

uint32_t firstLocationFrom(const Profile& profile, const Variant& variant, uint32_t block) {
  for (int hops = 0; hops < kMostEmptyBlocks; ++hops) {
    const proto::Block& described = profile.graph(variant).blocks(block);
    for (const uint32_t location : described.locations()) {
      if (profile.units[variant.unit].line(location).known()) return location;
    }
    if (described.edges_size() != 1) break;
    block = described.edges(0).to();
  }
  return 0;
}

uint32_t outsideSystemHeaders(const Profile& profile, const Unit& unit, uint32_t location) {
  for (; inlinedAt(unit, location) != 0; location = inlinedAt(unit, location)) {
    const SourceLine at = unit.line(location);
    if (at.known() && !profile.files[at.file].is_system) break;
  }
  return location;
}

Route routeOf(const Profile& profile, const Variant& variant, std::span<const PathStep> steps) {
  return routeUpTo(profile, variant, steps, kNone);
}

std::vector<PathStep> stepsOf(const Profile& profile, const Variant& variant, const CutPath& cut) {
  std::vector<PathStep> steps{{cut.block, kNone}};
  if (cut.number) PathDecoder(profile.graph(variant)).decodeUpTo(*cut.number, cut.block, steps);
  return steps;
}

Route routeOf(const Profile& profile, const Variant& variant, const CutPath& cut) {
  return routeUpTo(profile, variant, stepsOf(profile, variant, cut), cut.position);
}

Route routeOf(const Profile& profile, const Variant& variant, uint32_t block) {
  const PathStep step{block, kNone};
  return routeOf(profile, variant, {&step, 1});
}

std::vector<bool> blocksOf(const Profile& profile, const Variant& variant,
                           const FunctionFilter& keep) {
  const Unit& unit = profile.units[variant.unit];
  const auto kept = [&](uint32_t location) {
    for (; location != 0; location = inlinedAt(unit, location)) {
      if (keep(unit.functions[unit.description->locations(location - 1).function()])) return true;
    }
    return false;
  };
  const bool all = !keep || keep(unit.functions[variant.index]);
  std::vector<bool> blocks;
  for (const proto::Block& block : profile.graph(variant).blocks())
    blocks.push_back(all || std::ranges::any_of(block.locations(), kept));
  return blocks;
}

}  // namespace pathprof
