// Trees that are made from other trees.
#include "tools/model/call_tree.h"

#include <utility>

#include <gtest/gtest.h>

#include "tools/model/bottom_up.h"
#include "tools/model/tree_builder.h"

namespace pathprof {
namespace {

// One function that is entered from two lines, in these two ways.
CallTree twoSites(FrameKind first, FrameKind second) {
  TreeBuilder builder;
  Node frame;
  frame.parent = 0;
  frame.function = 0;
  frame.self.wall_ns = 10;
  for (const FrameKind kind : {first, second}) {
    frame.kind = kind;
    ++frame.site.line;
    builder.add(frame);
  }
  return std::move(builder).finish();
}

TEST(CallTree, AFrameThatStandsForSeveralIsInlinedOnlyIfAllWere) {
  using enum FrameKind;
  for (const auto& [first, second] : {std::pair(kInlined, kCalled), std::pair(kCalled, kInlined),
                                      std::pair(kInlined, kInlined)}) {
    const CallTree tree = twoSites(first, second);
    const FrameKind expected = first == second ? kInlined : kCalled;
    EXPECT_EQ(joinSites(tree).nodes.at(1).kind, expected);
    EXPECT_EQ(bottomUp({}, tree, {}).nodes.at(1).kind, expected);
  }
}

}  // namespace
}  // namespace pathprof
