// A line ran as often as its busiest block. But a line can hold code that its reader would not say
// is there, and that is left out:
//
//   File::~File() {          A thunk and the deleting destructor have this line too, and only call
//                            the real one. An implicit constructor has the first line of its class.
//   } else if (rare) {       The arm before it ends here, with its destructors and a jump.
//
// A line that is only a call of inlined code ran as often as the first block of that code.
#include "tools/model/line_counts.h"

#include <algorithm>
#include <utility>

#include <absl/container/flat_hash_map.h>

#include "proto/module.pb.h"
#include "tools/model/names.h"

namespace pathprof {
namespace {

using LineCopy = std::pair<SourceLine, uint32_t>;  // And the location that it was inlined at.

int waysOut(const proto::Block& block) {
  return std::ranges::count_if(
      block.edges(), [](const proto::Edge& edge) { return edge.kind() != proto::Edge::UNWIND; });
}

// Finds the ends of arms that share a line with the next arm's test.
class ArmEnds {
 public:
  ArmEnds(const Unit& unit, const proto::Graph& graph) : unit_(unit), graph_(graph) {
    for (const proto::Block& block : graph.blocks()) {
      if (waysOut(block) < 2 || block.branch() == 0) continue;
      uint32_t& column = last_test_[copyOf(block.branch())];
      column = std::max(column, at(block.branch()).column());
    }
  }

  // Whether the block's `index`th line is one: the block comes from above, or is a bare jump, and
  // goes past the test that is further along the line.
  bool endsArm(const proto::Block& block, int index) const {
    const uint32_t location = block.locations(index);
    if (location == 0 || index + 1 < block.locations_size() || block.edges_size() != 1)
      return false;
    if (index == 0 && block.weights(0) > 1) return false;
    const auto test = last_test_.find(copyOf(location));
    if (test == last_test_.end() || test->second <= at(location).column()) return false;
    const proto::Block& next = graph_.blocks(block.edges(0).to());
    return std::ranges::none_of(
        next.locations(), [&](uint32_t each) { return each != 0 && copyOf(each) == test->first; });
  }

 private:
  const proto::Location& at(uint32_t location) const {
    return unit_.description->locations(location - 1);
  }

  LineCopy copyOf(uint32_t location) const {
    return {unit_.line(location), at(location).inlined_at()};
  }

  const Unit& unit_;
  const proto::Graph& graph_;
  absl::flat_hash_map<LineCopy, uint32_t> last_test_;  // Its column.
};

}  // namespace

LineCounter::LineCounter(const Profile& profile) : profile_(profile) {
  borrowed_.reserve(profile.functions.size());
  for (const Function& function : profile.functions) {
    // A part that was outlined, such as "main.omp_outlined", is artificial but has real lines.
    const bool is_implicit = function.artificial && function.symbol.find('.') == std::string::npos;
    borrowed_.push_back(isForwarder(function.symbol) ? Borrowed::kEveryLine
                        : is_implicit                ? Borrowed::kFirstLine
                                                     : Borrowed::kNoLine);
  }
}

bool LineCounter::isBorrowed(const Variant& variant, uint32_t location) const {
  if (location == 0) return false;
  const Unit& unit = profile_.units[variant.unit];
  const FunctionId id = unit.functions[unit.description->locations(location - 1).function()];
  return borrowed_[id] == Borrowed::kEveryLine ||
         (borrowed_[id] == Borrowed::kFirstLine &&
          unit.line(location) == profile_.functions[id].definition);
}

std::vector<LineCount> LineCounter::countLines(const Variant& variant) const {
  const Unit& unit = profile_.units[variant.unit];
  const proto::Graph& graph = profile_.graph(variant);
  const ArmEnds arm_ends(unit, graph);
  std::vector<LineCount> lines;
  absl::flat_hash_map<LineCopy, size_t> index_of;
  for (int i = 0; i < graph.blocks_size(); ++i) {
    const proto::Block& block = graph.blocks(i);
    for (int k = 0; k < block.locations_size(); ++k) {
      if (arm_ends.endsArm(block, k)) continue;
      const Count count = variant.counts.at(i, k);
      for (uint32_t location = block.locations(k); location != 0;) {
        const proto::Location& at = unit.description->locations(location - 1);
        if (at.line() != 0 && !isBorrowed(variant, location)) {
          const auto [entry, is_new] =
              index_of.try_emplace({unit.line(location), at.inlined_at()}, lines.size());
          if (is_new) lines.push_back({unit.line(location), unit.functions[at.function()]});
          Count& most = lines[entry->second].count;
          if (location == block.locations(k) || (most.value == 0 && most.exact())) {
            most = greater(most, count);
          } else if (most.value == 0 && count.value > 0) {
            most.value = 1;
          }
        }
        location = at.inlined_at();
      }
    }
  }
  return lines;
}

}  // namespace pathprof
