// A line ran as often as its busiest block. But a line can hold code that its reader would not say
// is there, and that is left out:
//
//   File::~File() {          A thunk and the deleting destructor have this line too, and only call
//                            the real one. An implicit constructor has the first line of its class.
//   } else if (rare) {       The arm before it ends here: see arm_ends.h.
//
// A line that is only a call of inlined code ran as often as the first block of that code.
#include "tools/model/line_counts.h"

#include <algorithm>
#include <utility>

#include <absl/container/flat_hash_map.h>

#include "proto/module.pb.h"
#include "tools/model/arm_ends.h"
#include "tools/model/names.h"

namespace pathprof {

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
      const Count count = variant.counts.at(i, k);
      for (uint32_t location = block.locations(k); location != 0;) {
        const proto::Location& at = unit.description->locations(location - 1);
        if (at.line() != 0 && !isBorrowed(variant, location) && !arm_ends.endsArm(i, location)) {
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
