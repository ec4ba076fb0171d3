// The least flow on each arc, against trying every flow.
#include "tools/model/bounded_flow.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

namespace pathprof {
namespace {

// For each arc, its range over all the flows that fit. Empty if there is none.
std::vector<Range> rangesByTrial(uint32_t nodes, const std::vector<FlowArc>& arcs) {
  std::vector<Range> ranges;
  std::vector<uint64_t> flows(arcs.size());
  std::ranges::transform(arcs, flows.begin(), [](const FlowArc& arc) { return arc.range.least; });
  for (size_t carry = 0; carry < arcs.size();) {
    std::vector<uint64_t> in(nodes), out(nodes);
    for (size_t i = 0; i < arcs.size(); ++i)
      in[arcs[i].to] += flows[i], out[arcs[i].from] += flows[i];
    if (in == out) ranges.resize(arcs.size(), {UINT64_MAX, 0});
    for (size_t i = 0; in == out && i < arcs.size(); ++i) {
      ranges[i] = {std::min(ranges[i].least, flows[i]), std::max(ranges[i].most, flows[i])};
    }
    for (carry = 0; carry < arcs.size() && ++flows[carry] > arcs[carry].range.most; ++carry) {
      flows[carry] = arcs[carry].range.least;
    }
  }
  return ranges;
}

RC_GTEST_PROP(BoundedFlow, FindsTheLeastOfEveryFlowThatFits, ()) {
  const auto below = [](uint32_t limit) {
    return *rc::gen::resize(100, rc::gen::inRange(0U, limit));
  };
  const uint32_t nodes = 2 + below(3);
  std::vector<FlowArc> arcs(2 + below(6));
  for (FlowArc& arc : arcs) {
    const uint64_t least = below(4) / 3;
    arc = {below(nodes), below(nodes), {least, least + below(4)}};
  }
  const std::vector<Range> ranges = rangesByTrial(nodes, arcs);
  const std::optional<std::vector<Count>> flows = leastFlows(nodes, arcs);
  RC_ASSERT(flows.has_value() == !ranges.empty());
  const std::vector<Count> least = flows.value_or(std::vector<Count>());
  for (size_t i = 0; i < least.size(); ++i) {
    RC_ASSERT(least[i].value == ranges[i].least);
    RC_ASSERT(least[i].exact() == (ranges[i].least == ranges[i].most));
  }
}

TEST(BoundedFlow, ClaimsNothingFalseWhenItRunsOutOfSteps) {
  const std::vector<FlowArc> diamond{
      {0, 1, {3, 3}}, {1, 2, {}}, {1, 3, {}}, {2, 3, {}}, {3, 0, {}}};
  bool was_short = false;
  for (uint64_t steps = 0; steps < 100; ++steps) {
    const std::optional<std::vector<Count>> flows = leastFlows(4, diamond, steps);
    was_short |= !flows;
    if (!flows) continue;
    for (const int arc : {1, 2, 3}) EXPECT_TRUE((*flows)[arc].undecided());
    EXPECT_TRUE((*flows)[4].exact() ? (*flows)[4].value == 3 : (*flows)[4].value <= 3);
  }
  EXPECT_TRUE(was_short);
}

}  // namespace
}  // namespace pathprof
