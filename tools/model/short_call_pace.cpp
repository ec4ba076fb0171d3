#include "tools/model/short_call_pace.h"

namespace pathprof {

void ShortCallPace::add(std::span<const Pool> pools, std::span<const FunctionId> functions) {
  for (size_t i = 0; i < pools.size(); ++i) {
    if (pools[i].expected_ns == 0) continue;
    Sums& sums = sums_[functions[i]];
    sums.ticks += pools[i].ticks;
    sums.expected_ns += pools[i].expected_ns;
  }
}

void ShortCallPace::correct(std::span<Pool> pools, std::span<const FunctionId> functions) const {
  for (size_t i = 0; i < pools.size(); ++i) {
    if (pools[i].expected_ns == 0) continue;
    const Sums& sums = sums_.at(functions[i]);
    const double scale =
        tick_ns_ > 0 ? (sums.ticks + 1) * tick_ns_ / (sums.expected_ns + tick_ns_) : 1;
    pools[i].expected_ns *= scale;
    pools[i].expected_grain_ns = sums.expected_ns * scale / (sums.ticks + 1);
  }
}

}  // namespace pathprof
