// What becomes of latencies, traces, lock waits and shared objects when runs are summed.
#include "tools/sum/timing_sum.h"

#include "test/unit/tools/load/loading.h"
#include "tools/format/latency_buckets.h"
#include "tools/sum/thread_sum.h"

namespace pathprof {
namespace {

using testing::ElementsAre;

constexpr char kTimedRun[] = "--- run\n--- module 1\nfunctions {} bodies { slots {} }\n";

std::string framesCalled(const std::vector<std::string>& names) {
  std::string text = "frames { kind: ROOT }\n";
  for (const std::string& name : names) {
    absl::StrAppend(&text, "frames { kind: LIBRARY_TARGET target: '", name, "' }\n");
  }
  return text;
}

TEST(LatencyBuckets, CoverAllLengthsAndAreNarrow) {
  for (uint32_t bucket = 0; bucket <= kLastBucket; ++bucket) {
    EXPECT_EQ(bucketOf(bucketStart(bucket)), bucket);
    EXPECT_EQ(bucketOf(bucketEnd(bucket)), bucket);
    EXPECT_LE(bucketEnd(bucket) - bucketStart(bucket), bucketStart(bucket) / 32);
  }
}

TEST(TimingSum, AddsHistogramsAndSharesByTheirStacks) {
  const auto run = [](const std::vector<std::string>& frames, const std::string& figures) {
    return profileFromText(kTimedRun + ("--- latency\nmodule: 1 " + framesCalled(frames)) +
                           figures);
  };
  const Recording recording =
      loadRecording({{"a", 1,
                      run({"x", "y"},
                          "buckets: [9, 5] calls: [1, 2] longest_ns: 9 slowest { frame: 1 } "
                          "bands { work { shares { frame: 2 ns: 4 } } }")},
                     {"b", 10,
                      run({"y"},
                          "buckets: 5 calls: 3 longest_ns: 5 slowest { frame: 1 } "
                          "bands { work { shares { frame: 1 ns: 3 } } }")}})
          .value();
  const proto::Latency& latency = recording.latencies.at(0).figures;
  EXPECT_THAT(latency.buckets(), ElementsAre(5, 9));
  EXPECT_THAT(latency.calls(), ElementsAre(32, 1));
  EXPECT_EQ(latency.longest_ns(), 9);
  EXPECT_EQ(latency.slowest_size(), 2);
  const auto& shares = latency.bands(0).work().shares();
  ASSERT_EQ(shares.size(), 1);
  EXPECT_EQ(shares[0].ns(), 34);
  EXPECT_EQ(recording.frames.at(shares[0].frame()).target, "y");
}

TEST(TimingSum, KeepsOnlyTheSlowestCallsAndTheirFrames) {
  std::string text;
  for (int i = 0; i < 100; ++i) {
    const int ns = i * 37 % 100;
    absl::StrAppend(&text, kTimedRun, "--- latency\nmodule: 1 ", framesCalled({absl::StrCat(ns)}),
                    "slowest { frame: 1 work { ns: ", ns, " } }\n");
  }
  const Recording recording = recordingFromText(text);
  const auto& slowest = recording.latencies.at(0).figures.slowest();
  ASSERT_EQ(slowest.size(), kMaxSlowestCalls);
  EXPECT_EQ(recording.frames.size(), kMaxSlowestCalls + 1);
  for (int i = 0; i < slowest.size(); ++i) {
    EXPECT_EQ(slowest[i].work().ns(), 99 - i);
    EXPECT_EQ(recording.frames[slowest[i].frame()].target, absl::StrCat(99 - i));
  }
}

TEST(TimingSum, FoldsTheLocksOfManyProcesses) {
  std::string text;
  const auto add_run = [&] {
    text += "--- run\n--- lock_waits\ntid: 4 waits { lock { address: 8 symbol: 'm' } ns: 5 }\n";
  };
  for (size_t i = 0; i < kMaxProcessesApart; ++i) add_run();
  EXPECT_EQ(recordingFromText(text).lock_waits.size(), kMaxProcessesApart);
  add_run();
  const Recording recording = recordingFromText(text);
  ASSERT_EQ(recording.lock_waits.size(), 1);
  EXPECT_EQ(recording.lock_waits[0].waits(0).ns(), 45);
  EXPECT_EQ(recording.lock_waits[0].waits(0).lock().symbol(), "m");
}

TEST(TraceSet, KeepsTheLatestInAnyOrder) {
  std::vector<uint64_t> ends = {1, 2, 3, 4};
  do {
    TraceSet set(150);
    for (const uint64_t end : ends) {
      proto::Trace trace;
      trace.set_end_unix_ns(end);
      trace.mutable_kinds()->Resize(end == 3 ? 200 : 10, 0);
      set.add(trace);
    }
    std::vector<uint64_t> kept;
    set.forEach([&](const proto::Trace& trace) { kept.push_back(trace.end_unix_ns()); });
    EXPECT_THAT(kept, ElementsAre(3, 4));
    EXPECT_EQ(set.left_out, 2);
  } while (std::ranges::next_permutation(ends).found);
}

TEST(ObjectSum, GivesEachExecutableTheRestOfItsOwnModules) {
  const auto run = [](const std::string& name, int main) {
    return absl::StrCat("--- run\nprogram: '", name, "'\n--- module ", main, "\n--- module 9\n",
                        "--- shared_object\nexecutable: true name: '", name, "'\n",
                        "--- shared_object\nname: 'lib' modules: 9 functions: '", name, "'\n");
  };
  const Recording recording = recordingFromText(run("a", 1) + run("b", 2));
  using testing::FieldsAre;
  EXPECT_THAT(recording.objects,
              ElementsAre(FieldsAre("a", true, ElementsAre(0), ElementsAre()),
                          FieldsAre("b", true, ElementsAre(1), ElementsAre()),
                          FieldsAre("lib", false, ElementsAre(2), ElementsAre("a", "b"))));
}

}  // namespace
}  // namespace pathprof
