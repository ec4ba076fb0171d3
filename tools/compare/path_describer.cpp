#include "tools/compare/path_describer.h"

#include <filesystem>

#include <absl/strings/str_cat.h>

#include "tools/model/flow_graph.h"

namespace pathprof {

std::string fileName(const Profile& profile, FileId file) {
  return std::filesystem::path(profile.files[file].path).filename();
}

PathDescriber::Wording::Wording(const Profile& profile, const Function& function,
                                const Variant& variant)
    : decoder(profile.graph(variant)) {
  const auto name = [&](SourceLine at, uint32_t block) {
    if (!at.known()) return absl::StrCat("block ", block);
    if (at.file == function.definition.file) return absl::StrCat(at.line);
    return absl::StrCat(fileName(profile, at.file), ":", at.line);
  };
  const FlowGraph graph = flowGraph(profile, variant);
  edges.resize(graph.blocks.size());
  for (uint32_t index = 0; index < graph.blocks.size(); ++index) {
    const FlowBlock& block = graph.blocks[index];
    if (block.edges.size() < 2) continue;
    for (const FlowEdge& edge : block.edges) {
      edges[index].push_back(absl::StrCat(
          ", ", name(block.branch, index), " ",
          edge.kind == FlowEdge::Kind::kJump ? "-> " + name(edge.target, edge.to) : edge.label()));
    }
  }
}

std::string PathDescriber::decisionsOf(const PathChange& path) {
  const auto [is_old, variant, number] = path.example;
  const Profile& profile = is_old ? before_ : after_;
  const Function& function = profile.functions[is_old ? function_.before : function_.after];
  const Wording& wording =
      wordings_.try_emplace({is_old, variant}, profile, function, function.variants[variant])
          .first->second;
  wording.decoder.decode(number, steps_);

  std::string text = steps_.front().block == 0 ? "entry" : "loop";
  for (const PathStep& step : steps_) {
    if (!wording.edges[step.block].empty()) text += wording.edges[step.block][step.edge];
  }
  absl::StrAppend(&text, steps_.back().edge == kNone ? ", return" : ", loop",
                  is_old ? " (old lines)" : "");
  return text;
}

}  // namespace pathprof
