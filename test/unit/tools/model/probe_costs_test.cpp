// Which frames pay for the increments of a counter.
#include "tools/model/probe_costs.h"

#include <absl/strings/substitute.h>
#include <gmock/gmock.h>

#include "test/unit/support/text_profile.h"

namespace pathprof {
namespace {

using testing::DoubleNear;
using testing::Each;
using testing::ElementsAre;

// An increment's instruction costs one and a half of the yardstick's.
constexpr const char* kNanosecondEach = "yardstick_ns: 2 yardstick_instructions: 3";

// Two frames, of 10 and 30 calls, that have the same increment of 3 instructions.
std::vector<double> costs(const std::string& increment, const std::string& unit = "",
                          const std::string& yardstick = kNanosecondEach) {
  const Recording recording = recordingFromText(absl::Substitute(R"(
--- module 1
mode: ALL counters: 5 functions { symbol: "f" } $1
bodies { slots { increments { $0 instructions: 3 } } }
bodies { slots { increments { $0 instructions: 3 } } }
--- counts
module: 1 gaps: [2, 1, 1] values: [300, 100, 7] keyed { table: 4 key: 1 count: 80 }
--- thread
$2 contexts { kind: ROOT } contexts { module: 1 calls: 10 } contexts { module: 1 body: 1 calls: 30 }
)",
                                                                 increment, unit, yardstick));
  return ProbeCosts(recording, 0).of(recording.threads.at(0));
}

auto are(double first, double second) {
  return ElementsAre(0, DoubleNear(first, 1e-6), DoubleNear(second, 1e-6));
}

TEST(ProbeCosts, FramesThatShareCountersPayByTheirCalls) {
  EXPECT_THAT(costs("first_counter: 2 counters: 2"), are(300, 900));
}

TEST(ProbeCosts, SoDoThoseThatShareATable) { EXPECT_THAT(costs("table: 4"), are(60, 180)); }

TEST(ProbeCosts, ABulkCounterCostsNothingForEachCount) {
  EXPECT_THAT(costs("first_counter: 2 counters: 2", "bulk_counters: 2"), are(75, 225));
}

TEST(ProbeCosts, GoByTheThreadsOwnYardstick) {
  EXPECT_THAT(costs("table: 4", "", "yardstick_ns: 2 yardstick_instructions: 6"), are(30, 90));
  EXPECT_THAT(costs("table: 4", "", ""), Each(0));
}

}  // namespace
}  // namespace pathprof
