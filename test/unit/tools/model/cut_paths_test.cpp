// The counts of paths that were cut short, from each kind of evidence.
#include "tools/model/cut_paths.h"

#include <absl/strings/str_cat.h>
#include <gmock/gmock.h>
#include <google/protobuf/text_format.h>

#include "proto/module.pb.h"

namespace pathprof {
namespace {

// Block 1 may run before block 2, which has three lines and a call on each of the first two.
constexpr const char* kDiamondThenCalls = R"(
  paths: 2 array_paths: 2 lists_calls: true
  blocks { start: 0 locations: 0 edges { to: 2 } edges { to: 1 value: 1 } }
  blocks { locations: 0 edges { to: 2 } }
  blocks { locations: [0, 0, 0] calls { position: 1 } calls { position: 2 } })";

// Ten entries, of which six finished without block 1.
class CutPaths : public testing::Test {
 protected:
  CutPaths() { google::protobuf::TextFormat::ParseFromString(kDiamondThenCalls, &graph_); }

  // The count of each line.
  std::string solve(const std::vector<CallMade>& calls, bool interrupted = false) {
    const std::vector<uint64_t> counters{6, 0};
    counts_ = solveGraph(graph_, counters, {}, 10);
    countCutPaths(graph_, {counters, 10, calls, interrupted}, counts_);
    std::string text;
    for (int block = 0; block < graph_.blocks_size(); ++block) {
      for (int i = 0; i < graph_.blocks(block).locations_size(); ++i) {
        const Count count = counts_.at(block, i);
        absl::StrAppend(&text, text.empty() ? "" : " ", count.exact() ? "" : ">=", count.value);
      }
    }
    return text;
  }

  void countBothCalls() {
    for (proto::Call& call : *graph_.mutable_blocks(2)->mutable_calls()) call.set_numbers(2);
  }

  proto::Graph graph_;
  GraphCounts counts_;
};

TEST_F(CutPaths, AllReachTheFirstCallAndNonePassesTheLast) {
  EXPECT_EQ(solve({{}, {}}), "10 >=0 10 >=6 6");
  EXPECT_EQ(counts_.unfinished, 4);
  EXPECT_TRUE(counts_.cuts.empty());
}

TEST_F(CutPaths, ACallsCountTellsWhereTheyStoppedButNotTheirWay) {
  EXPECT_EQ(solve({{}, {{7, 7}, {}}}), "10 >=0 10 7 6");
  ASSERT_EQ(counts_.cuts.size(), 2);
  EXPECT_EQ(counts_.cuts[0].count.value, 3);
  EXPECT_EQ(counts_.cuts[0].position, 1);
  EXPECT_FALSE(counts_.cuts[0].number.has_value());
}

TEST_F(CutPaths, CountedCallsLeaveNothingOpen) {
  countBothCalls();
  EXPECT_EQ(solve({{{10, 10}, {{0, 8}, {1, 2}}}, {{7, 7}, {{0, 6}, {1, 1}}}}), "10 2 10 7 6");
  EXPECT_EQ(counts_.certainty, Certainty::kExact);
  ASSERT_EQ(counts_.cuts.size(), 3);
  EXPECT_EQ(counts_.cuts[0].number, 0);
  EXPECT_EQ(counts_.cuts[0].count.value, 2);
}

TEST_F(CutPaths, AfterACrashTheLinesPastACallMayHaveRun) {
  countBothCalls();
  EXPECT_EQ(solve({{{10, 10}, {{0, 10}}}, {{10, 10}, {{0, 10}}}}, true), "10 0 10 10 >=6");
}

TEST_F(CutPaths, APathThatReachedNoCallStoppedBetweenThem) {
  EXPECT_EQ(solve({{{6, 6}, {}}, {{6, 6}, {}}}), ">=10 >=0 >=6 6 6");
}

TEST_F(CutPaths, AGraphThatListsNoCallsKeepsItsBounds) {
  graph_.clear_lists_calls();
  EXPECT_EQ(solve({{}, {}}), ">=10 >=0 >=6 >=6 >=6");
}

}  // namespace
}  // namespace pathprof
