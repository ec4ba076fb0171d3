// A run whose checksum is right, and which contradicts itself, is left out whole.
#include "test/unit/tools/load/loading.h"
#include "tools/format/limits.h"

namespace pathprof {
namespace {

using testing::HasSubstr;

void expectLeftOut(const std::string& sections, const std::string& reason) {
  const auto recording = loadText(countingRun(1) + countingRun(10) + sections);
  EXPECT_EQ(firstCounter(recording), 1) << sections;
  EXPECT_EQ(recording->runs_used, 1);
  EXPECT_THAT(messages(recording), HasSubstr("an inconsistent run"));
  EXPECT_THAT(messages(recording), HasSubstr(reason));
}

std::string graph(const std::string& text) { return "functions { graph { " + text + " } }"; }

TEST(DescriptionCheck, RefusesEachBadIndexAndEndlessChain) {
  const std::pair<std::string, const char*> descriptions[] = {
      {"locations {}", "a function out of range"},
      {"functions {} locations { line: 1 }", "a file out of range"},
      {"functions {} locations { inlined_at: 1 }", "a caller that is not earlier"},
      {"functions { location: 1 }", "a location out of range"},
      {"counters: 1 functions { entries: ENTRIES_COUNTED }", "a counter out of range"},
      {"functions { pgo { counters { block: 0 } } }", "a PGO counter in no block"},
      {"functions { pgo { counters { counter: 0 } } }", "a counter out of range"},
      {"counters: 21 functions { pgo { size_counters: 0 } }", "a counter out of range"},
      {graph(""), "no blocks"},
      {graph("blocks { edges { to: 1 } }"), "an edge to no block"},
      {graph("blocks { edges { counter: 0 } }"), "a counter out of range"},
      {graph("blocks { counter: 0 }"), "a counter out of range"},
      {graph("blocks { restarts_counter: 0 }"), "a counter out of range"},
      {graph("blocks { selects {} }"), "a counter out of range"},
      {graph("blocks { branch: 1 }"), "a location out of range"},
      {graph("blocks { locations: 0 }"), "lines and weights that differ"},
      {graph("paths: 1 array_paths: 2 blocks { start: 0 }"), "more paths than there are"},
      {graph("paths: 1 array_paths: 1 array_counter: 4294967295 blocks { start: 0 }"),
       "a counter out of range"},
      {graph("paths: 1 blocks {}"), "no path from its entry"},
      {graph("paths: 2 blocks { start: 1 }"), "do not decode"},
      {graph("paths: 2 blocks { start: 0 edges { to: 1 value: 1 } } blocks {}"), "do not decode"},
      {graph("paths: 1 blocks { start: 0 edges { to: 1 } } blocks { edges { to: 1 } }"),
       "a path that never ends"},
      {graph("table: 0 blocks {}") + graph("table: 0 blocks {}"), "share a table"},
      {"bodies {}", "no slots"},
      {"bodies { slots {} }", "a function out of range"},
      {"functions {} bodies { slots {} slots {} }", "its own frame out of place"},
      {"functions {} bodies { slots {} slots { kind: CALL parent: 1 } }", "not earlier"},
      {"functions {} bodies { slots {} slots { kind: CALL } slots { kind: CALL parent: 1 } }",
       "a slot within a call"},
      {"functions {} bodies { slots { inlined_depth: 1 } }", "more inlined frames"},
  };
  for (const auto& [text, reason] : descriptions) expectLeftOut("--- module 2\n" + text, reason);
}

TEST(RunDecoder, RefusesTimingsThatFitNoModuleOrFrame) {
  const std::string module =
      "--- module 2\nfunctions {} bodies { slots {} slots { kind: CALL } }\n";
  const std::string latency = "--- latency\nmodule: 2 ";
  const std::string event = "--- trace\namounts: 0 ";
  const std::pair<std::string, const char*> sections[] = {
      {"--- shared_object\nmodules: 9", "is not in the run"},
      {"--- latency\nmodule: 9", "is not in the run"},
      {latency + "body: 1", "body is out of range"},
      {latency + "slot: 2", "slot is out of range"},
      {latency + "slot: 1", "of no function's frame"},
      {latency + "graph: 1", "graph is out of range"},
      {latency + "buckets: 1", "differ in number"},
      {latency + "buckets: 1920 calls: 1", "a bucket is out of range"},
      {latency + "bands { band: 240 }", "a band is out of range"},
      {latency + "bands { work { shares { frame: 1 } } }", "a frame is out of range"},
      {latency + "slowest { frame: 1 }", "a frame is out of range"},
      {latency + "slowest { work { counts { gaps: 0 values: 1 } } }", "a counter is out of range"},
      {latency + "frames { kind: ROOT } frames { module: 2 body: 1 }", "has a body out of range"},
      {event, "differ in number"},
      {event + "kinds: ENTER event_frames: 1 gaps_ns: 0", "a frame is out of range"},
      {event + "kinds: LOCK_WAIT event_frames: 0 gaps_ns: 0", "waits and their events differ"},
      {event + "kinds: END event_frames: 0 gaps_ns: 18446744073709551615 start_unix_ns: 1",
       "time is out of range"},
      {"--- trace\nopen_frames: 0", "differ in number"},
      {"--- trace\nopen_frames: 1 open_unix_ns: 0", "a frame is out of range"},
      {"--- trace\nopen_wait { frame: 1 }", "a frame is out of range"},
      {"--- trace\nlast_frame: 1", "a frame is out of range"},
      {"--- lock_waits\nwaits { releaser_frame: 1 }", "a frame is out of range"},
  };
  for (const auto& [text, reason] : sections) expectLeftOut(module + text, reason);
}

TEST(RunDecoder, DropsAnUnknownKindOfEventAndKeepsTheOthersTimes) {
  const auto recording = loadText(
      "--- trace\nkinds: [0, 99, 1] event_frames: [0, 0, 0] gaps_ns: [1, 2, 4] amounts: [0, 0, 0]");
  EXPECT_THAT(recording.value().traces.at(0).gaps_ns(), testing::ElementsAre(1, 6));
  EXPECT_THAT(messages(recording), HasSubstr("unknown value 99 of Trace.Kind"));
}

TEST(RunDecoder, RefusesCountsAndContextsThatFitNoModule) {
  const std::string module = "--- module 2\n" + graph("paths: 1 table: 3 blocks { start: 0 }") +
                             "bodies { slots {} slots { kind: CALL } }\n";
  const std::string root = "--- thread\ncontexts { kind: ROOT } contexts ";
  const std::pair<std::string, const char*> sections[] = {
      {"--- module 1\nsource: 'other.c'", "another module has the same id"},
      {"--- counts\nmodule: 9", "module 0000000000000009 is not in the run"},
      {"--- counts\nmodule: 1 gaps: 0", "differ in number"},
      {"--- counts\nmodule: 1 gaps: [4294967295, 1] values: [1, 1]", "a counter is out of range"},
      {"--- counts\nmodule: 2 keyed { table: 3 key: 0 }", "a path number is out of range"},
      {"--- counts\nmodule: 2 keyed { table: 3 key: 2 }", "a path number is out of range"},
      {"--- thread\ncontexts { module: 2 }", "missing its root"},
      {root + "{ kind: ROOT }", "a second root"},
      {root + "{ module: 2 parent: 1 }", "not earlier"},
      {root + "{ module: 9 }", "not in the run"},
      {root + "{ module: 2 body: 1 }", "a body out of range"},
      {root + "{ module: 2 slot: 2 }", "a slot out of range"},
      {root + "{ module: 2 slot: 1 }", "is of no frame"},
      {"--- raw 5\nff", "malformed"},
      {"--- raw 4\n0903000000000000001201ff", "not a zstd frame"},
  };
  for (const auto& [text, reason] : sections) expectLeftOut(module + text, reason);
}

TEST(Limits, RefusesWhatIsPastThem) {
  EXPECT_THAT(messages(loadText("--- module 1\ncounters: 4000000000")),
              HasSubstr("more than 268435456 counters, which is this reader's limit"));

  // A zstd frame that claims a terabyte.
  EXPECT_THAT(messages(loadText("--- raw 4\n120d 28b52ffd e0 0000000000010000")),
              HasSubstr("more than 268435456 bytes in a description"));

  std::string inlined = "--- module 1\nfunctions {}";
  for (uint64_t i = 0; i <= kMaxInlineDepth; ++i) {
    absl::StrAppend(&inlined, "locations { inlined_at: ", i, " }");
  }
  EXPECT_THAT(messages(loadText(inlined)), HasSubstr("more than 4096 levels of inlining"));

  std::string nested = "--- thread\ncontexts { kind: ROOT }";
  for (uint64_t i = 0; i < kMaxCallDepth; ++i) {
    absl::StrAppend(&nested, "contexts { kind: LIBRARY_TARGET parent: ", i, " }");
  }
  EXPECT_TRUE(loadText(nested).ok());
  absl::StrAppend(&nested, "contexts { kind: LIBRARY_TARGET parent: ", kMaxCallDepth, " }");
  EXPECT_THAT(messages(loadText(nested)), HasSubstr("more than 65536 nested calls"));
}

TEST(RunDecoder, UnknownEnumValuesAreReportedAndMadeHarmless) {
  const auto recording = loadText(R"(
--- module 1
mode: 9 functions { entries: 9 graph { blocks { edges { kind: 9 } } } }
bodies { slots {} slots { kind: 9 tally: 9 } }
--- thread
contexts { kind: ROOT } contexts { kind: 9 module: 77 clocked_ns: 5 }
--- ending
kind: 99
)");
  for (const char* type : {"Description.Mode", "Function.Entries", "Edge.Kind", "Slot.Kind",
                           "Slot.Tally", "Context.Kind", "Ending.Kind"}) {
    EXPECT_THAT(messages(recording), HasSubstr(absl::StrCat("9 of ", type, ": met 1 time")));
  }
  const RecordedContext& context = recording.value().threads.at(0).contexts.at(1);
  EXPECT_EQ(context.kind, proto::Context::LIBRARY_TARGET);
  EXPECT_EQ(context.clocked_ns, 5);
  EXPECT_EQ(recording->modules[0].description->bodies(0).slots(1).kind(), proto::Slot::EXTERNAL);
}

}  // namespace
}  // namespace pathprof
