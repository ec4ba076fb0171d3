// Writes blocks, paths and correlated branches. Blocks and edges are named by their indices.
#include "tools/report/html/graph_json.h"

#include <algorithm>

#include "tools/report/html/correlation.h"
#include "tools/report/html/json_figures.h"

namespace pathprof {
namespace {

constexpr size_t kMostPaths = 200;
constexpr size_t kMostPathsCorrelated = 5000;
constexpr size_t kMostCorrelations = 8;

// A file and a line as one number, which the page can keep in sets.
uint64_t placeOf(SourceLine at) { return at.known() ? uint64_t{at.file} << 32 | at.line : 0; }

// An initializer list first makes an array of each pair, which is slow for this many objects. So
// they are filled by key.
Json blockJson(const FlowBlock& block) {
  Json json;
  json["count"] = block.count;
  json["branch"] = placeOf(block.branch);
  // The lines that it runs, and then the calls that brought any of them in by inlining.
  Json& places = json["places"] = Json::array();
  for (const SourceLine& line : block.lines) places.push_back(placeOf(line));
  if (block.own_lines != block.lines) {
    for (const SourceLine& line : block.own_lines) places.push_back(placeOf(line));
  }
  Json& edges = json["edges"] = Json::array();
  for (const FlowEdge& edge : block.edges) {
    Json& added = edges.emplace_back();
    added["to"] = edge.to;
    added["count"] = edge.count;
    added["target"] = placeOf(edge.target);
    if (edge.kind != FlowEdge::Kind::kJump) added["label"] = edge.label();
    if (edge.kind == FlowEdge::Kind::kUnwind) added["throws"] = true;
  }
  return json;
}

Json pathJson(const Path& path, size_t index) {
  Json json;
  json["rank"] = index + 1;
  json["number"] = std::to_string(path.number);  // JavaScript's numbers have only 53 bits.
  json["count"] = path.count;
  Json& blocks = json["blocks"] = Json::array();
  Json& edges = json["edges"] = Json::array();
  for (const PathStep& step : path.steps) {
    blocks.push_back(step.block);
    edges.push_back(idOrNull(step.edge));
  }
  return json;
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

Json correlationsJson(std::span<const Path> paths) {
  const auto way = [](PathStep step) { return Json{{"block", step.block}, {"edge", step.edge}}; };
  Json list = Json::array();
  for (const Correlation& pair : correlatedBranches(paths, kMostCorrelations)) {
    list.push_back({{"first", way(pair.first)},
                    {"second", way(pair.second)},
                    {"withFirst", pair.with_first},
                    {"both", pair.both},
                    {"withoutFirst", pair.without_first},
                    {"secondAlone", pair.second_alone}});
  }
  return list;
}

}  // namespace

Json graphJson(const Profile& profile, const Variant& variant, std::span<const uint32_t> also) {
  const std::span<const PathCount> counts = variant.counts.paths;
  const std::vector<Path> paths =
      decodePaths(profile, variant, counts.first(std::min(counts.size(), kMostPathsCorrelated)));
  uint64_t path_runs = 0;
  for (const PathCount& path : counts) addTo(path_runs, path.count);

  Json json;
  json["entries"] = variant.entries;
  json["possiblePaths"] = variant.possible_paths;
  json["distinctPaths"] = counts.size();
  json["pathRuns"] = path_runs;
  json["unfinished"] = variant.counts.unfinished;
  json["exact"] = variant.counts.certainty == Certainty::kExact;
  const FlowGraph graph = flowGraph(profile, variant);
  json["correlations"] = correlationsJson(withoutCompilerBranches(paths, graph));
  Json& blocks = json["blocks"];
  for (const FlowBlock& block : graph.blocks) {
    blocks.push_back(blockJson(block));
  }
  Json& listed = json["paths"] = Json::array();
  for (size_t i = 0; i < std::min(paths.size(), kMostPaths); ++i) {
    listed.push_back(pathJson(paths[i], i));
  }
  for (const uint32_t i : also) {
    if (i < kMostPaths) continue;
    listed.push_back(pathJson(decodePaths(profile, variant, counts.subspan(i, 1)).front(), i));
  }
  return json;
}

}  // namespace pathprof
