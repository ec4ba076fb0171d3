#include "tools/report/selection/view_options.h"

#include <algorithm>
#include <tuple>

#include "proto/module.pb.h"

namespace pathprof {
namespace {

// `figures_of` gives null for a function that is to be left out.
template <typename FiguresOf>
std::vector<FunctionId> rankBy(const Profile& profile, const ViewOptions& options,
                               SortKey default_key, FiguresOf figures_of) {
  const SortKey key = options.sort.value_or(default_key);
  std::vector<std::tuple<uint64_t, uint64_t, double, uint64_t, FunctionId>> ranks;
  for (FunctionId id = 0; id < profile.functions.size(); ++id) {
    const Function& function = profile.functions[id];
    if (!options.selects(id) || !options.selectsFile(function.definition.file)) continue;
    const FunctionFigures* figures = figures_of(id);
    if (figures == nullptr) continue;
    const uint64_t total = figures->total.ns(options.clock);
    const uint64_t self = figures->self.ns(options.clock);
    const uint64_t first = key == SortKey::kCalls   ? figures->calls.value
                           : key == SortKey::kTotal ? total
                                                    : self;
    ranks.emplace_back(first, total, instructionsRun(function, profile), figures->calls.value, ~id);
  }
  std::ranges::sort(ranks, std::greater());
  std::vector<FunctionId> ids(ranks.size());
  std::ranges::transform(ranks, ids.begin(), [](const auto& rank) { return ~std::get<4>(rank); });
  return ids;
}

}  // namespace

double instructionsRun(const Function& function, const Profile& profile) {
  double sum = 0;
  for (const Variant& variant : function.variants) {
    const proto::Graph& graph = profile.graph(variant);
    for (int i = 0; i < graph.blocks_size(); ++i) {
      sum += 1.0 * variant.counts.blocks[i] * instructionsIn(graph.blocks(i));
    }
  }
  for (const FunctionId id : function.members)
    sum += instructionsRun(profile.functions[id], profile);
  return sum;
}

std::vector<FunctionId> rankFunctions(const Profile& profile, const ViewOptions& options,
                                      SortKey default_key, NeverRan never_ran) {
  return rankBy(profile, options, default_key, [&](FunctionId id) -> const FunctionFigures* {
    const Function& function = profile.functions[id];
    const bool ran =
        function.presence == Function::Presence::kShown && (function.ran() || function.isStandIn());
    const bool is_kept = never_ran == NeverRan::kKeep && !function.isStandIn() &&
                         function.presence != Function::Presence::kJoined;
    return ran || is_kept ? &function : nullptr;
  });
}

std::vector<FunctionId> rankCode(const Profile& profile, const ViewOptions& options,
                                 NeverRan never_ran) {
  return rankBy(profile, options, SortKey::kSelf, [&](FunctionId id) -> const FunctionFigures* {
    const Function& function = profile.functions[id];
    const bool is_asked_for = options.filtered() || !options.files.empty();
    const bool ran = function.all_calls.value > 0 || function.ran();
    return function.kind == Function::Kind::kProfiled &&
                   (is_asked_for || !function.charged_to_caller) &&
                   (ran || never_ran == NeverRan::kKeep)
               ? &profile.measured(id)
               : nullptr;
  });
}

}  // namespace pathprof
