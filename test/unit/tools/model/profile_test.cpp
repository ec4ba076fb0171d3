// Which copies are one function, and how contexts become frames.
#include "tools/model/profile.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/substitute.h>
#include <gmock/gmock.h>

#include "test/unit/support/text_profile.h"
#include "tools/model/bottom_up.h"
#include "tools/model/call_graph.h"
#include "tools/model/line_table.h"

namespace pathprof {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;

Profile profileOf(const std::string& text) { return buildProfile(recordingFromText(text)); }

std::vector<const Function*> named(const Profile& profile, const std::string& name) {
  std::vector<const Function*> found;
  for (const Function& function : profile.functions) {
    if (function.name() == name) found.push_back(&function);
  }
  return found;
}

const Function& only(const Profile& profile, const std::string& name) {
  EXPECT_EQ(named(profile, name).size(), 1) << name;
  return *named(profile, name).at(0);
}

// "main;f calls self" for each node but the root.
std::vector<std::string> stacks(const Profile& profile, const CallTree& tree) {
  std::vector<std::string> paths(1);
  std::vector<std::string> rows;
  for (size_t i = 1; i < tree.nodes.size(); ++i) {
    const Node& node = tree.nodes[i];
    paths.push_back(paths[node.parent] + (node.parent == 0 ? "" : ";") +
                    profile.name(node.function));
    rows.push_back(absl::StrCat(paths.back(), " ", node.calls.value, " ", node.self.wall_ns));
  }
  return rows;
}

// A unit with one function `f` of one path, which ran `calls` times.
std::string unitWithF(int id, const std::string& file, bool local, int body_line, int calls) {
  return absl::Substitute(R"(
--- module $0
mode: PATHS has_lines: true counters: 3 source: "unit$0.c" files { path: "$1" }
locations { line: 1 } locations { line: $3 }
functions { symbol: "f" local: $2 location: 1 entries: ENTRIES_FROM_GRAPH
            graph { paths: 1 array_counter: 2 array_paths: 1 blocks { start: 0 locations: 2 weights: 1 } } }
--- counts
module: $0 gaps: 2 values: $4
)",
                          id, file, local, body_line, calls);
}

TEST(Functions, StaticsOfOneNameStayDistinctUnlessFromOneHeader) {
  const Profile profile =
      profileOf(unitWithF(1, "/a.c", true, 2, 1) + unitWithF(2, "/x/h.h", true, 2, 10) +
                unitWithF(3, "/x/y/../h.h", true, 2, 100));
  std::vector<uint64_t> calls;
  for (const Function* function : named(profile, "f")) calls.push_back(function->calls.value);
  EXPECT_THAT(calls, UnorderedElementsAre(1, 110));
}

TEST(Functions, OfOneSymbolInTwoFilesStayDistinctInTheFirstFormatToo) {
  const Profile profile =
      profileOf(unitWithF(1, "/default.c", false, 2, 0) + unitWithF(2, "/own.c", false, 2, 25));
  for (const Function* function : named(profile, "f")) {
    const bool is_own = profile.files[function->definition.file].path == "/own.c";
    EXPECT_EQ(function->calls.value, is_own ? 25 : 0);
  }
}

TEST(Functions, IdenticalGraphsAreSummedAndOthersAreVariants) {
  const Profile profile =
      profileOf(unitWithF(1, "/h.h", false, 2, 1) + unitWithF(2, "/h.h", false, 2, 10) +
                unitWithF(3, "/h.h", false, 3, 100) + unitWithF(4, "/h.h", false, 4, 0));
  const Function& f = only(profile, "f");
  EXPECT_EQ(f.calls.value, 111);
  EXPECT_FALSE(f.timed);
  ASSERT_EQ(f.variants.size(), 2);
  ASSERT_EQ(f.variants[1].counts.paths.size(), 1);
  EXPECT_EQ(f.variants[1].counts.paths[0].count, 11);
}

TEST(Functions, ACopyWithNoCountMakesTheSumALowerBound) {
  const Profile profile = profileOf(unitWithF(1, "/h.h", false, 2, 5) +
                                    "--- module 2\nmode: PATHS functions { symbol: 'f' }");
  EXPECT_EQ(only(profile, "f").calls.value, 5);
  EXPECT_EQ(only(profile, "f").calls.certainty, Certainty::kLowerBound);
}

// main calls `callee` by name (slot 1) and something through a pointer (slot 2).
std::string unitWithMain(const std::string& callee) {
  return absl::Substitute(R"(
--- module 8
mode: TIME counters: 2 functions { symbol: "main" entries: ENTRIES_COUNTED }
bodies { slots {} slots { kind: EXTERNAL callee: "$0" } slots { kind: INDIRECT } }
--- module 9
mode: TIME counters: 4
functions { symbol: "g" entries: ENTRIES_COUNTED }
functions { symbol: "_ZN1AC2Ev" entries: ENTRIES_COUNTED calls_counter: 2 }
bodies { slots {} slots { kind: EXTERNAL callee: "main" } } bodies { slots { function: 1 } }
--- thread
contexts { kind: ROOT }
contexts { module: 8 calls: 1 clocked_calls: 1 clocked_ns: 1000 }
)",
                          callee);
}

constexpr const char* kExternalCalls =
    "contexts { parent: 1 module: 8 slot: 1 calls: 3 clocked_calls: 3 clocked_ns: 20 }\n";

TEST(Frames, ACallIntoAnotherUnitIsOneFrame) {
  const Profile profile =
      profileOf(unitWithMain("g") + kExternalCalls +
                "contexts { parent: 2 module: 9 calls: 3 clocked_calls: 3 clocked_ns: 300 }");
  EXPECT_THAT(stacks(profile, profile.tree), ElementsAre("main 1 1000", "main;g 3 320"));
  EXPECT_EQ(only(profile, "g").calls.value, 3);
}

TEST(Frames, AConstructorsAliasIsTheConstructor) {
  const Profile profile =
      profileOf(unitWithMain("_ZN1AC1Ev") + kExternalCalls +
                "contexts { parent: 2 module: 9 body: 1 calls: 3 clocked_calls: 3 }");
  EXPECT_THAT(stacks(profile, profile.tree), ElementsAre("main 1 1000", "main;A::A() 3 20"));
}

TEST(Frames, ACallbackLiesBeneathItsLibraryFunction) {
  const Profile profile =
      profileOf(unitWithMain("qsort") + kExternalCalls +
                "contexts { parent: 2 module: 9 calls: 9 clocked_calls: 9 clocked_ns: 90 }");
  EXPECT_THAT(stacks(profile, profile.tree),
              ElementsAre("main 1 1000", "main;qsort 3 20", "main;qsort;g 9 90"));
  EXPECT_EQ(only(profile, "qsort").kind, Function::Kind::kLibrary);
  EXPECT_TRUE(only(profile, "qsort").calls.exact());
}

TEST(Frames, ACalleeInAUnitWithoutTimersKeepsItsOwnCount) {
  const Profile profile =
      profileOf(unitWithF(1, "/f.c", false, 2, 7) + unitWithMain("f") + kExternalCalls);
  EXPECT_EQ(only(profile, "f").calls.value, 7);
  EXPECT_EQ(only(profile, "f").total.wall_ns, 20);
}

TEST(Frames, TargetsOfAPointerShareItsTimeByCalls) {
  const Profile profile = profileOf(unitWithMain("g") + R"(
      contexts { parent: 1 kind: PROFILED_TARGET site: 2 calls: 4 clocked_calls: 4 clocked_ns: 40 }
      contexts { parent: 2 module: 9 calls: 3 clocked_calls: 3 clocked_ns: 300 }
      contexts { parent: 2 module: 9 body: 1 calls: 1 clocked_calls: 1 clocked_ns: 100 })");
  EXPECT_THAT(stacks(profile, profile.tree),
              UnorderedElementsAre("main 1 1000", "main;g 3 330", "main;A::A() 1 110"));
}

TEST(Frames, FoldedRecursionAcrossUnitsIsCountedOnce) {
  const Profile profile = profileOf(unitWithMain("g") + kExternalCalls + R"(
      contexts { parent: 2 module: 9 calls: 3 clocked_calls: 3 clocked_ns: 300 }
      contexts { parent: 3 module: 9 slot: 1 calls: 3 clocked_calls: 3 }
      contexts { parent: 4 module: 8 recursive: true calls: 9 clocked_calls: 9 clocked_ns: 50 }
      contexts { parent: 5 module: 8 slot: 1 calls: 6 clocked_calls: 6 }
      contexts { parent: 6 module: 9 recursive: true calls: 6 clocked_calls: 6 clocked_ns: 7 }
      contexts { parent: 7 module: 9 slot: 1 calls: 6 clocked_calls: 6 clocked_ns: 2 })");
  EXPECT_EQ(stacks(profile, profile.tree).back(), "main;g;main;g 6 9");
  EXPECT_EQ(only(profile, "main").calls.value, 10);
  EXPECT_EQ(only(profile, "main").total.wall_ns, profile.summary.wall_ns);
  EXPECT_EQ(only(profile, "g").total.wall_ns, 379);

  uint64_t into_main = 0;
  for (const Arc& arc : callGraph(profile).arcs) {
    if (profile.name(arc.callee) == "main") into_main += arc.total.wall_ns;
  }
  EXPECT_EQ(into_main, profile.summary.wall_ns);
}

// f calls itself at line 2, `depth` frames deep, and each frame takes 10 ns.
Profile recursion(int depth) {
  std::string text = absl::Substitute(R"(
--- module 1
mode: ALL has_lines: true counters: 3 files { path: "/f.c" } locations { line: 2 }
functions { symbol: "f" entries: ENTRIES_COUNTED
            graph { paths: 1 array_counter: 2 array_paths: 1 blocks { start: 0 locations: 1 weights: 1 } } }
bodies { slots {} slots { kind: CALL location: 1 } }
--- counts
module: 1 gaps: 2 values: $0
--- thread
contexts { kind: ROOT }
)",
                                      depth);
  for (int i = 0; i < depth; ++i) {
    absl::StrAppend(&text,
                    "contexts { module: 1 calls: 1 clocked_calls: 1 clocked_ns: 10 parent: ", i,
                    " site: ", i > 0 ? 1 : 0, "}\n");
  }
  return profileOf(text);
}

TEST(Frames, ADeepStackIsCountedOnceInEveryShape) {
  const Profile profile = recursion(5000);
  EXPECT_EQ(only(profile, "f").total.wall_ns, 50'000);
  EXPECT_EQ(joinSites(profile.tree).nodes.size(), 5001);
  const CallTree inverted = bottomUp(profile, profile.tree, {.min_ns = 49'980});
  EXPECT_THAT(stacks(profile, inverted),
              ElementsAre("f 5000 10", "f;f 4999 10", "f;f;f 4998 49980"));

  const LineFigures line = lineTable(profile).at(0).at(0);
  EXPECT_EQ(line.calls.wall_ns, 49'990);
  EXPECT_EQ(line.own_wall_ns, 50'000);
  EXPECT_EQ(line.inclusive_wall_ns, 50'000);
}

}  // namespace
}  // namespace pathprof
