// What clang is told of a unit of mode LIGHT.
#include <gmock/gmock.h>
#include <google/protobuf/text_format.h>

#include "test/unit/tools/model/light_program.h"
#include "tools/pgo/mended_flow.h"
#include "tools/pgo/records.h"

namespace pathprof {
namespace {

using testing::ElementsAre;

// An outer loop (1) with a rare call (2), and then an inner loop (3, 4).
std::vector<uint64_t> mend(std::vector<uint64_t> edges, uint64_t entries, uint64_t returns,
                           double weight) {
  proto::Graph graph;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(R"(
      blocks { edges { to: 1 } }
      blocks { edges { to: 2 } edges { to: 3 } edges { to: 5 } }
      blocks { edges { to: 3 } }
      blocks { edges { to: 4 } edges { to: 1 } }
      blocks { edges { to: 3 } }
      blocks {})",
                                                            &graph));
  GraphCounts counts;
  counts.blocks = {entries, 0, 0, 0, 0, returns};
  counts.edges = std::move(edges);
  return mendFlow(graph, counts, weight);
}

TEST(MendedFlow, CountsThatBalanceStayAsTheyAre) {
  EXPECT_THAT(mend({1, 5, 95, 1, 5, 700, 100, 700}, 1, 1, 0), ElementsAre(1, 101, 5, 800, 700, 1));
}

TEST(MendedFlow, TheNoiseOfAHotLoopStaysOutOfRareCode) {
  for (const uint64_t left : {980'000, 1'020'000}) {
    const uint64_t trips = std::max<uint64_t>(left, 1'000'000);
    EXPECT_THAT(mend({10, 10, 999'990, 10, 10, 5'000'000, left, 5'000'000}, 10, 10, 10),
                ElementsAre(10, trips + 10, 10, trips + 5'000'000, 5'000'000, 10));
  }
}

TEST(MendedFlow, ALoopThatWasSeenWasEnteredAndLeft) {
  EXPECT_THAT(mend({0, 0, 0, 0, 0, 900'000, 0, 900'000}, 0, 0, 10),
              ElementsAre(1, 2, 0, 900'001, 900'000, 1));
}

TEST(MendedFlow, AWayIsRuledOutOnlyByManySightings) {
  const auto rare_calls = [](uint64_t trips) {
    return mend({100, 0, trips, 100, 0, trips, trips, trips}, 100, 100, 100)[2];
  };
  EXPECT_EQ(rare_calls(1'000), 50);
  EXPECT_EQ(rare_calls(1'000'000), 0);
}

std::vector<std::string> recorded(const std::string& text) {
  const std::vector<UnitRecords> units =
      pgoRecords(buildProfile(recordingFromText(text)), std::array{0U});
  std::vector<std::string> names;
  for (const PgoRecord& record : units.at(0).records) names.push_back(record.name);
  return names;
}

TEST(EstimatedRecords, CodeThatWasNotSeenIsColdOnlyOnGoodEvidence) {
  EXPECT_THAT(recorded(LightProgram(2, 1).leaf(1'000).text()), ElementsAre("leaf"));
  EXPECT_THAT(recorded(LightProgram(1, 1).leaf(10).text()), ElementsAre("walk", "leaf", "unused"));
  const std::string long_run = LightProgram(2, 1).leaf(210'000).text();
  EXPECT_THAT(recorded(long_run), ElementsAre("walk", "leaf", "unused"));
  EXPECT_THAT(recorded(long_run + "--- thread\ncontexts { kind: ROOT clocked_ns: 9 lent_ticks: 1 }"
                                  "contexts { module: 1 ticks: 1 }"),
              ElementsAre("leaf", "unused"));
}

}  // namespace
}  // namespace pathprof
