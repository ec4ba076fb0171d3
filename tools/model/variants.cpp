// Each unit that uses an inline function compiles and counts a copy of it, and different flags or
// macros can give the copies different graphs. If a.cpp and b.cpp have one graph for `max` and
// c.cpp has another, the result is two variants, the first with the sums of two copies. Counts are
// summed only where each block, edge and path number means the same in both copies.
#include "tools/model/variants.h"

#include <algorithm>
#include <utility>

#include <absl/container/flat_hash_map.h>

#include "proto/module.pb.h"
#include "tools/model/estimates.h"

namespace pathprof {
namespace {

// All that gives a graph's counts their meaning, with nothing that is particular to its unit.
std::vector<uint64_t> shapeOf(const Profile& profile, const Variant& variant) {
  const proto::Graph& graph = profile.graph(variant);
  std::vector<uint64_t> shape{graph.paths(), graph.has_trips_table(), graph.has_pairs_table(),
                              profile.units[variant.unit].description->has_decisions()};
  for (const proto::Block& block : graph.blocks()) {
    shape.insert(shape.end(), {block.has_start(), block.start(), uint64_t(block.locations_size()),
                               uint64_t(block.edges_size())});
    for (const uint32_t location : block.locations()) {
      const SourceLine at = profile.units[variant.unit].line(location);
      shape.insert(shape.end(), {at.file, at.line});
    }
    for (const proto::Edge& edge : block.edges()) {
      shape.insert(shape.end(), {edge.to(), edge.value(), uint64_t(edge.cases_size())});
      shape.insert(shape.end(), edge.cases().begin(), edge.cases().end());
    }
  }
  return shape;
}

void addCopy(const Profile& profile, Variant& sum, const Variant& copy) {
  ++sum.copies;
  addTo(sum.entries, copy.entries);
  addCounts(profile.graph(sum), sum.counts, copy.counts);
}

}  // namespace

void mergeVariants(const Profile& profile, Function& function) {
  if (function.variants.size() < 2) return;
  std::vector<Variant> copies = std::exchange(function.variants, {});
  const bool ran = std::ranges::any_of(copies, &Variant::ran);
  // A copy that was not seen may have run, so a sum with it is an estimate.
  std::erase_if(copies,
                [&](const Variant& copy) { return ran && !copy.ran() && !copy.counts.errors; });

  absl::flat_hash_map<std::vector<uint64_t>, size_t> by_shape;
  for (Variant& copy : copies) {
    const auto [entry, is_new] = by_shape.try_emplace(shapeOf(profile, copy), by_shape.size());
    if (is_new) {
      function.variants.push_back(std::move(copy));
    } else {
      addCopy(profile, function.variants[entry->second], copy);
    }
  }
  if (ran) std::erase_if(function.variants, std::not_fn(&Variant::ran));
  for (Variant& variant : function.variants) {
    rankPaths(variant.counts.paths);
    if (variant.counts.errors) allowForUnseenPaths(profile.graph(variant), variant.counts);
    rankCuts(variant.counts.cuts);
  }
  std::ranges::sort(function.variants, std::greater(), &Variant::entries);
}

}  // namespace pathprof
