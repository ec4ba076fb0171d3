// Writes blocks, paths and correlated branches. Blocks and edges are named by their indices.
#include "tools/report/html/graph_json.h"

#include <algorithm>

#include "tools/report/html/correlation.h"

namespace pathprof {
namespace {

constexpr size_t kMostPaths = 200;
constexpr size_t kMostPathsCorrelated = 5000;
constexpr size_t kMostCorrelations = 8;

// A file and a line as one number, which the page can keep in sets.
uint64_t placeOf(SourceLine at) { return at.known() ? uint64_t{at.file} << 32 | at.line : 0; }

void writeBlock(JsonWriter& json, const FlowBlock& block) {
  json.field("count", block.count);
  json.field("branch", placeOf(block.branch));
  // The lines that it runs, and then the calls that brought any of them in by inlining.
  json.array("places", [&] {
    for (const SourceLine& line : block.lines) json.value(placeOf(line));
    if (block.own_lines == block.lines) return;
    for (const SourceLine& line : block.own_lines) json.value(placeOf(line));
  });
  json.objects("edges", block.edges, [&](const FlowEdge& edge) {
    json.field("to", edge.to);
    json.field("count", edge.count);
    json.field("target", placeOf(edge.target));
    if (edge.kind != FlowEdge::Kind::kJump) json.field("label", edge.label());
    if (edge.kind == FlowEdge::Kind::kUnwind) json.field("throws", true);
  });
}

void writePath(JsonWriter& json, const Path& path, size_t index) {
  json.object([&] {
    json.field("rank", index + 1);
    json.field("number", std::to_string(path.number));  // JavaScript's numbers have only 53 bits.
    json.field("count", path.count);
    json.array("blocks", [&] {
      for (const PathStep& step : path.steps) json.value(step.block);
    });
    json.array("edges", [&] {
      for (const PathStep& step : path.steps) json.valueOrNull(step.edge != kNone, step.edge);
    });
  });
}

// Where there are lines, a branch with none is the compiler's own, such as the one that leaves a
// scope after its clean-up. It only repeats an earlier decision.
std::vector<Path> withoutCompilerBranches(std::vector<Path> paths, const FlowGraph& graph) {
  if (std::ranges::all_of(graph.blocks, [](const FlowBlock& at) { return at.lines.empty(); })) {
    return paths;
  }
  for (Path& path : paths) {
    std::erase_if(path.steps,
                  [&](PathStep step) { return !graph.blocks[step.block].branch.known(); });
  }
  return paths;
}

void writeCorrelation(JsonWriter& json, const Correlation& pair) {
  for (const auto& [key, way] :
       {std::pair("first", pair.first), std::pair("second", pair.second)}) {
    json.object(key, [&] {
      json.field("block", way.block);
      json.field("edge", way.edge);
    });
  }
  json.field("withFirst", pair.with_first);
  json.field("both", pair.both);
  json.field("withoutFirst", pair.without_first);
  json.field("secondAlone", pair.second_alone);
}

}  // namespace

void writeGraph(JsonWriter& json, const Profile& profile, const Variant& variant,
                std::span<const uint32_t> also) {
  const std::span<const PathCount> counts = variant.counts.paths;
  const std::vector<Path> paths =
      decodePaths(profile, variant, counts.first(std::min(counts.size(), kMostPathsCorrelated)));
  uint64_t path_runs = 0;
  for (const PathCount& path : counts) addTo(path_runs, path.count);

  json.field("entries", variant.entries);
  json.field("possiblePaths", variant.possible_paths);
  json.field("distinctPaths", counts.size());
  json.field("pathRuns", path_runs);
  json.field("unfinished", variant.counts.unfinished);
  json.field("exact", variant.counts.certainty == Certainty::kExact);
  const FlowGraph graph = flowGraph(profile, variant);
  json.objects("correlations",
               correlatedBranches(withoutCompilerBranches(paths, graph), kMostCorrelations),
               [&](const Correlation& pair) { writeCorrelation(json, pair); });
  json.objects("blocks", graph.blocks, [&](const FlowBlock& block) { writeBlock(json, block); });
  json.array("paths", [&] {
    for (size_t i = 0; i < std::min(paths.size(), kMostPaths); ++i) writePath(json, paths[i], i);
    for (const uint32_t i : also) {
      if (i < kMostPaths) continue;
      writePath(json, decodePaths(profile, variant, counts.subspan(i, 1)).front(), i);
    }
  });
}

}  // namespace pathprof
