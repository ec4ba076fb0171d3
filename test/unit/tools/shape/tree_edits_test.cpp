// The edits of trees, against what they should do to each stack by itself.
#include "tools/shape/tree_edits.h"

#include <map>
#include <random>
#include <utility>

#include <gtest/gtest.h>

#include "tools/model/tree_builder.h"

namespace pathprof {
namespace {

constexpr FunctionId kFunctionsInTrees = 5;

using Stack = std::vector<FunctionId>;

ThreadProfile randomThread(std::mt19937& random) {
  TreeBuilder builder;
  builder[0].self = {7, 3};
  std::vector<NodeId> nodes{0};
  for (int i = 0; i < 40; ++i) {
    Node frame;
    frame.parent = nodes[random() % nodes.size()];
    frame.function = random() % kFunctionsInTrees;
    frame.kind = FrameKind::kCalled;
    frame.site = {0, static_cast<uint32_t>(1 + random() % 2)};
    frame.self = {100 + random() % 100, random() % 100};
    nodes.push_back(builder.add(frame));
  }
  ThreadProfile thread;
  thread.tree = std::move(builder).finish();
  return thread;
}

std::map<Stack, uint64_t> timeByStack(const CallTree& tree) {
  std::map<Stack, uint64_t> times;
  std::vector<Stack> stacks(tree.nodes.size());
  for (NodeId id = 0; id < tree.nodes.size(); ++id) {
    const Node& node = tree.nodes[id];
    if (id != 0) (stacks[id] = stacks[node.parent]).push_back(node.function);
    if (node.self.wall_ns > 0) times[stacks[id]] += node.self.wall_ns;
  }
  return times;
}

TEST(TreeEdits, KeepTheChosenStacksAndNoOthers) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (int trial = 0; trial < 100; ++trial) {
    ThreadProfile thread = randomThread(random);
    const Stacks which = trial % 2 == 0 ? Stacks::kThrough : Stacks::kAvoiding;
    std::map<Stack, uint64_t> expected = timeByStack(thread.tree);
    std::erase_if(expected, [&](const auto& entry) {
      return (std::ranges::count(entry.first, 2) > 0) != (which == Stacks::kThrough);
    });
    keepStacks(thread, {false, false, true, false, false}, which);
    EXPECT_EQ(timeByStack(thread.tree), expected);
  }
}

TEST(TreeEdits, JoiningMovesTimeToTheCallerAndLosesNone) {
  std::mt19937 random(2);  // NOLINT(bugprone-random-generator-seed)
  for (int trial = 0; trial < 100; ++trial) {
    ThreadProfile thread = randomThread(random);
    const Time before = thread.total();
    std::map<Stack, uint64_t> expected;
    for (const auto& [whole, ns] : timeByStack(thread.tree)) {
      Stack stack = whole;
      std::erase(stack, 2);
      expected[stack] += ns;
    }
    joinToCallers(thread, [](Node& frame, const Node&) { return frame.function == 2; });
    EXPECT_EQ(timeByStack(thread.tree), expected);
    EXPECT_EQ(thread.total().cpu_ns, before.cpu_ns);
  }
}

// A measured frame, which samples divided between itself and one callee.
ThreadProfile sampledCall() {
  TreeBuilder builder;
  Node frame;
  frame.kind = FrameKind::kCalled;
  frame.parent = frame.function = 0;
  frame.self = {600, 600, 0, 10'000};
  frame.longest.seen_ns = 1000;
  frame.parent = builder.add(frame);
  frame.function = 1;
  frame.site = {0, 5};
  frame.self = frame.total = {400, 400, 400, 10'000};
  builder.add(frame);
  ThreadProfile thread;
  thread.tree = std::move(builder).finish();
  return thread;
}

TEST(TreeEdits, AMeasuredTotalLessAnEstimateIsAnEstimate) {
  ThreadProfile thread = sampledCall();
  ASSERT_FALSE(thread.tree.nodes[1].total.estimated());
  keepStacks(thread, {false, true}, Stacks::kAvoiding);
  EXPECT_EQ(thread.tree.nodes[1].total.wall_ns, 600);
  EXPECT_EQ(thread.tree.nodes[1].total.errorNs(), 200);
  EXPECT_EQ(thread.tree.nodes[1].longest.ns(), 0);
}

TEST(TreeEdits, TheEstimatedPartsOfAMeasuredTotalAreMeasuredTogether) {
  ThreadProfile thread = sampledCall();
  joinToCallers(thread, [](Node& frame, const Node&) { return frame.function == 1; });
  EXPECT_EQ(thread.tree.nodes[1].self.wall_ns, 1000);
  EXPECT_FALSE(thread.tree.nodes[1].self.estimated());
}

}  // namespace
}  // namespace pathprof
