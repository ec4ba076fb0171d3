#include "tools/model/inlined_copies.h"

#include <utility>

#include "proto/module.pb.h"

namespace pathprof {

std::vector<InlinedCopy> busiestInlinedCopies(const Profile& profile,
                                              const std::vector<bool>& preferred) {
  std::vector<InlinedCopy> best(profile.functions.size());
  const auto rank = [&](const InlinedCopy& copy) {
    return std::pair(copy.ran() && preferred[copy.host], copy.count);
  };
  const auto offer = [&](const Unit& unit, uint32_t location, const InlinedCopy& copy) {
    while (location != 0) {
      const proto::Location& at = unit.description->locations(location - 1);
      InlinedCopy& busiest = best[unit.functions[at.function()]];
      location = at.inlined_at();
      if (location != 0 && rank(copy) > rank(busiest)) busiest = copy;
    }
  };
  for (FunctionId host = 0; host < best.size(); ++host) {
    const std::vector<Variant>& variants = profile.functions[host].variants;
    for (uint32_t index = 0; index < variants.size(); ++index) {
      const Variant& variant = variants[index];
      for (uint32_t block = 0; block < variant.counts.blocks.size(); ++block) {
        const InlinedCopy copy{variant.counts.blocks[block], host, index, block};
        if (!copy.ran()) continue;
        for (const uint32_t location : profile.graph(variant).blocks(block).locations()) {
          offer(profile.units[variant.unit], location, copy);
        }
      }
    }
  }
  return best;
}

}  // namespace pathprof
