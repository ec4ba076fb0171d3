// The order and grouping of merges make no difference, and a merged file reads as its inputs do.
#include "tools/merge/merge.h"

#include <algorithm>
#include <random>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "test/unit/support/text_profile.h"
#include "tools/load/load.h"

namespace pathprof {
namespace {

using Random = std::mt19937_64;

Merged merge(const std::vector<Input>& inputs, const MergeOptions& options = {}) {
  return mergeProfiles(findSources(inputs), options).value();
}

// Small, or so large that two of them saturate.
uint64_t randomCount(Random& random) { return random() % 8 == 0 ? random() : random() % 100; }

std::string randomThread(Random& random, uint64_t module) {
  std::string text = absl::StrFormat(
      "--- thread\nname: 't%d' tid: %d main: %d threads: 1 cpu_ns: %d contexts { kind: ROOT }\n",
      random() % 2, random() % 3, random() % 2, randomCount(random));
  for (uint64_t i = 1, count = random() % 6; i < count; ++i) {
    const std::string frame =
        random() % 3 == 0 ? absl::StrCat("kind: LIBRARY_TARGET target: 'f", random() % 3, "'")
                          : absl::StrCat("module: ", module, " slot: ", random() % 2);
    absl::StrAppendFormat(
        &text, "contexts { parent: %d site: %d %s recursive: %d calls: %d longest_ns: %d }\n",
        random() % i, random() % 2, frame, random() % 2, randomCount(random), randomCount(random));
  }
  return text;
}

// A packet of each kind that has frames, and a glob and a library.
std::string randomTimings(Random& random, uint64_t module) {
  std::string frames = "frames { kind: ROOT }\n";
  for (int i = 1; i < 4; ++i) {
    absl::StrAppendFormat(&frames, "frames { parent: %d kind: LIBRARY_TARGET target: 'f%d' }\n",
                          random() % i, random() % 5);
  }
  const auto work = [&] {
    return absl::StrFormat(
        "work { calls: 1 ns: %d shares { frame: %d ns: %d } shares { frame: %d ticks: 1 } "
        "counted_calls: 1 counts { gaps: %d values: %d } }",
        randomCount(random), random() % 4, randomCount(random), random() % 4, random() % 9,
        randomCount(random));
  };
  const auto wait = [&] {
    return absl::StrFormat(
        "waits { lock { address: %d } frame: %d releaser_frame: %d releaser_tid: %d waits: 1 "
        "ns: %d longest_ns: %d }\n",
        random() % 2, random() % 4, random() % 4, random() % 2, randomCount(random), random() % 99);
  };
  return absl::StrFormat(
      "--- latency\n%s module: %d buckets: %d calls: %d longest_ns: %d bands { band: %d %s }\n"
      "slowest { start_unix_ns: %d frame: %d %s }\n"
      "--- trace\n%s end_unix_ns: %d last_frame: %d\n--- lock_waits\n%s tid: %d %s %s"
      "--- clock_glob\nglob: 'g%d' matched: %d misses { name: 'm%d' }\n"
      "--- shared_object\nname: 'l%d' functions: 'f%d'\n",
      frames, module, random() % 5, randomCount(random), randomCount(random), random() % 3, work(),
      random(), random() % 4, work(), frames, random(), random() % 4, frames, random() % 2, wait(),
      wait(), random() % 2, random() % 2, random() % 99, random() % 2, random() % 3);
}

std::string randomRun(Random& random) {
  std::string text = absl::StrFormat(
      "--- run\nprogram: 'p%d' arguments: 'a%d' host: 'h%d' process_id: %d sequence: %d "
      "start_unix_ns: %d wall_ns: %d tick_ns: %d minor_version: %d\n",
      random() % 2, random() % 3, random() % 200, random() % 40, random() % 2, random() % 4,
      randomCount(random), random() % 3, random() % 3);
  const uint64_t main = random() % 8 == 0 ? 1 : 2;
  for (const uint64_t id : {main, uint64_t{3}}) {
    if (id != main && random() % 4 != 0) continue;
    absl::StrAppendFormat(&text,
                          "--- module %d\nsource: '%s' counters: 9 functions {} "
                          "bodies { slots {} slots { kind: EXTERNAL } }\n",
                          id, id == main ? "main.c" : "plugin.c");
    absl::StrAppendFormat(&text,
                          "--- counts\nmodule: %d gaps: [%d, %d] values: [%d, %d] "
                          "keyed { table: %d target: %d count: %d }\n",
                          id, random() % 4, random() % 4, randomCount(random), randomCount(random),
                          random() % 2, random() % 3, randomCount(random));
  }
  for (uint64_t count = random() % 4; count > 0; --count) text += randomThread(random, main);
  if (random() % 2 == 0) text += randomTimings(random, main);
  if (random() % 4 == 0) absl::StrAppend(&text, "--- note\ntext: 'n", random() % 3, "'\n");
  if (random() % 4 == 0)
    absl::StrAppend(&text, "--- raw 9", random() % 2, "\n0", random() % 2, "\n");
  return absl::StrCat(text, "--- ending\nkind: ", random() % 4, " code: ", random() % 2, "\n");
}

std::vector<Input> randomInputs(Random& random) {
  std::vector<Input> inputs(1 + random() % 60);
  for (Input& input : inputs) {
    std::string text;
    for (uint64_t runs = 1 + random() % 4; runs > 0; --runs) text += randomRun(random);
    input = {"in", 1 + random() % 3, profileFromText(text)};
  }
  return inputs;
}

// Merges neighbours, a few at a time, until one file is left.
std::string mergeAsTree(std::vector<Input> inputs, Random& random) {
  do {
    const size_t count = std::min<size_t>(inputs.size(), 1 + random() % 8);
    const auto first = inputs.begin() + static_cast<int>(random() % (inputs.size() - count + 1));
    const auto last = first + static_cast<int>(count);
    *first = {"merged", 1, merge({first, last}, {.jobs = 1 + unsigned{count % 3 == 0}}).bytes};
    inputs.erase(first + 1, last);
  } while (inputs.size() > 1);
  return *inputs[0].bytes;
}

std::string describe(const Recording& recording) {
  std::string text = absl::StrCat(recording.runs_used, " ", recording.runs_left_out, "\n");
  for (const RunSummary& build : recording.builds) {
    absl::StrAppend(&text, build.program, build.arguments[0], " ", build.runs, " ", build.processes,
                    " ", build.wall_ns, " ", build.hosts.size(), " ", build.endings.size(), "\n");
  }
  for (const RecordedModule& module : recording.modules) {
    for (const uint64_t count : module.counters) absl::StrAppend(&text, count, " ");
    for (const KeyedCount& keyed : module.keyed) absl::StrAppend(&text, keyed.count, " ");
  }
  for (const RecordedThread& thread : recording.threads) {
    absl::StrAppend(&text, "\n", thread.name, " ", thread.tid, " ", thread.threads, " ",
                    thread.cpu_ns);
    for (const RecordedContext& context : thread.contexts) {
      absl::StrAppend(&text, " ", context.parent, context.target, ":", context.calls, ":",
                      context.longest_ns);
    }
  }
  for (const RecordedContext& frame : recording.frames) {
    absl::StrAppend(&text, " ", frame.parent, frame.target);
  }
  for (const RecordedLatency& each : recording.latencies) text += each.figures.SerializeAsString();
  for (const proto::Trace& each : recording.traces) text += each.SerializeAsString();
  for (const proto::LockWaits& each : recording.lock_waits) text += each.SerializeAsString();
  for (const proto::ClockGlob& each : recording.clock_globs) text += each.SerializeAsString();
  return text;
}

TEST(Merge, OrderAndGroupingMakeNoDifference) {
  EXPECT_TRUE(rc::check([] {
    Random random(*rc::gen::noShrink(rc::gen::resize(100, rc::gen::arbitrary<uint64_t>())));
    std::vector<Input> inputs = randomInputs(random);
    const std::string at_once = merge(inputs).bytes;
    RC_ASSERT(describe(loadRecording({{"merged", 1, at_once}}).value()) ==
              describe(loadRecording(inputs).value()));

    std::shuffle(inputs.begin(), inputs.end(), random);
    RC_ASSERT(mergeAsTree(inputs, random) == at_once);
  }));
}

TEST(Merge, FoldingOfManyNamesIsAssociativeToo) {
  std::vector<Input> inputs;
  for (int file = 0; file < 4; ++file) {
    std::string text;
    for (int i = 0; i < 600; ++i)
      absl::StrAppend(&text, "--- thread\nname: '", file * 600 + i, "'\n");
    inputs.push_back({"in", 1, profileFromText(text)});
  }
  const Input folded{"merged", 1, merge({inputs[0], inputs[1], inputs[2]}).bytes};
  EXPECT_EQ(merge({inputs[3], folded}).bytes, merge(inputs).bytes);
}

TEST(Merge, HoldsEachDescriptionOnce) {
  const std::string shared = "--- run\n--- module 1\nsource: 'shared.c'\n";
  const std::string bytes =
      merge(
          {{"in", 1, profileFromText(shared + shared + "--- module 2\nsource: 'b.c'\n" + shared)}})
          .bytes;
  EXPECT_NE(bytes.find("shared.c"), std::string::npos);
  EXPECT_EQ(bytes.find("shared.c"), bytes.rfind("shared.c"));
}

TEST(Merge, RemembersThatAnInputWasDamaged) {
  const std::string run = profileFromText("--- module 1\n");
  const Merged merged = merge({{"in", 1, run + run.substr(0, 100)}});
  EXPECT_EQ(merged.runs, 1);
  const Recording recording = loadRecording({{"merged", 1, merged.bytes}}).value();
  ASSERT_EQ(recording.notices.size(), 1);
  EXPECT_THAT(recording.notices[0].text, testing::HasSubstr("A merge left out"));
}

}  // namespace
}  // namespace pathprof
