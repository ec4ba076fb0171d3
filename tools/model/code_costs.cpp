#include "tools/model/code_costs.h"

#include "proto/module.pb.h"

namespace pathprof {
namespace {

// Calls `visit(block, location, instructions)` for each piece of the graph's code.
template <typename Visit>
void forEachPiece(const proto::Graph& graph, Visit visit) {
  for (int i = 0; i < graph.blocks_size(); ++i) {
    const proto::Block& block = graph.blocks(i);
    if (block.locations().empty()) visit(i, 0, 1);
    for (int k = 0; k < block.locations_size(); ++k) visit(i, block.locations(k), block.weights(k));
  }
}

}  // namespace

Owner ownerOf(const Profile& profile, const Variant& variant, uint32_t location) {
  const Unit& unit = profile.units[variant.unit];
  while (location != 0) {
    const proto::Location& at = unit.description->locations(location - 1);
    if (at.inlined_at() == 0) break;
    const proto::Function& inlined = unit.description->functions(at.function());
    if (inlined.entries() != proto::Function::ENTRIES_UNKNOWN && !inlined.partial())
      return {unit.functions[at.function()], location};
    location = at.inlined_at();
  }
  return {unit.functions[variant.index], location};
}

CodeCosts::CodeCosts(const Profile& profile)
    : profile_(profile), instructions_(profile.functions.size()) {
  for (const Function& function : profile.functions) {
    for (const Variant& variant : function.variants) {
      forEachPiece(profile.graph(variant), [&](int block, uint32_t location, double weight) {
        const uint64_t count = variant.counts.blocks[block];
        if (count > 0)
          instructions_[ownerOf(profile, variant, location).function] += weight * count;
      });
    }
  }
}

std::vector<double> CodeCosts::blockNs(const Variant& variant, Clock clock) const {
  std::vector<double> ns(variant.counts.blocks.size());
  forEachPiece(profile_.graph(variant), [&](int block, uint32_t location, double weight) {
    const FunctionId id = ownerOf(profile_, variant, location).function;
    ns[block] += weight * sharePerInstruction(id) * profile_.functions[id].self.ns(clock);
  });
  return ns;
}

}  // namespace pathprof
