#include "tools/report/selection/view_options.h"

#include <algorithm>
#include <tuple>

#include "proto/module.pb.h"

namespace pathprof {

double instructionsRun(const Function& function, const Profile& profile) {
  double sum = 0;
  for (const Variant& variant : function.variants) {
    const proto::Graph& graph = profile.graph(variant);
    for (int i = 0; i < graph.blocks_size(); ++i) {
      sum += 1.0 * variant.counts.blocks[i] * instructionsIn(graph.blocks(i));
    }
  }
  return sum;
}

std::vector<FunctionId> rankFunctions(const Profile& profile, const ViewOptions& options,
                                      SortKey default_key, NeverRan never_ran) {
  const SortKey key = options.sort.value_or(default_key);
  std::vector<std::tuple<uint64_t, uint64_t, double, uint64_t, FunctionId>> ranks;
  for (FunctionId id = 0; id < profile.functions.size(); ++id) {
    const Function& function = profile.functions[id];
    if (!options.selects(id) || (never_ran == NeverRan::kLeaveOut && !function.ran())) continue;
    const uint64_t total = function.total.ns(options.clock);
    const uint64_t self = function.self.ns(options.clock);
    const uint64_t first = key == SortKey::kCalls   ? function.calls.value
                           : key == SortKey::kTotal ? total
                                                    : self;
    ranks.emplace_back(first, total, instructionsRun(function, profile), function.calls.value, ~id);
  }
  std::ranges::sort(ranks, std::greater());
  std::vector<FunctionId> ids(ranks.size());
  std::ranges::transform(ranks, ids.begin(), [](const auto& rank) { return ~std::get<4>(rank); });
  return ids;
}

}  // namespace pathprof
