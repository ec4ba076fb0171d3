#include "tools/model/arm_ends.h"

#include <algorithm>

#include "proto/module.pb.h"

namespace pathprof {
namespace {

bool isTest(const proto::Block& block) {
  const auto is_choice = [](const proto::Edge& edge) { return edge.kind() != proto::Edge::UNWIND; };
  return block.branch() != 0 && std::ranges::count_if(block.edges(), is_choice) > 1;
}

}  // namespace

ArmEnds::ArmEnds(const Unit& unit, const proto::Graph& graph) : unit_(unit) {
  for (int i = 0; i < graph.blocks_size(); ++i) {
    const proto::Block& block = graph.blocks(i);
    if (!isTest(block)) continue;
    TestedLine& line = lines_[copyOf(block.branch())];
    const uint32_t column = unit.description->locations(block.branch() - 1).column();
    line.last_test_column = std::max(line.last_test_column, column);
    line.tests.push_back(i);
  }
  findCode(graph);
  absl::erase_if(lines_, [](const auto& entry) {
    return entry.second.first_column >= entry.second.last_test_column;
  });
  if (lines_.empty()) return;

  std::vector<std::vector<uint32_t>> sources(graph.blocks_size());
  for (int i = 0; i < graph.blocks_size(); ++i) {
    for (const proto::Edge& edge : graph.blocks(i).edges()) sources[edge.to()].push_back(i);
  }
  for (auto& [copy, line] : lines_) {
    for (std::vector<uint32_t> pending = line.tests; !pending.empty();) {
      const uint32_t block = pending.back();
      pending.pop_back();
      if (line.avoid_tests.erase(block) == 0) continue;
      pending.insert(pending.end(), sources[block].begin(), sources[block].end());
    }
  }
}

void ArmEnds::findCode(const proto::Graph& graph) {
  for (int i = 0; i < graph.blocks_size() && !lines_.empty(); ++i) {
    for (uint32_t location : graph.blocks(i).locations()) {
      while (location != 0) {
        const proto::Location& at = unit_.description->locations(location - 1);
        if (const auto found = lines_.find(copyOf(location)); found != lines_.end()) {
          found->second.first_column = std::min(found->second.first_column, at.column());
          found->second.avoid_tests.insert(i);
        }
        location = at.inlined_at();
      }
    }
  }
}

LineCopy ArmEnds::copyOf(uint32_t location) const {
  return {unit_.line(location), unit_.description->locations(location - 1).inlined_at()};
}

bool ArmEnds::endsArm(uint32_t block, uint32_t location) const {
  const auto found = lines_.find(copyOf(location));
  return found != lines_.end() && found->second.avoid_tests.contains(block) &&
         unit_.description->locations(location - 1).column() == found->second.first_column;
}

}  // namespace pathprof
