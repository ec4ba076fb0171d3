// What the runtime's encoder writes is read back whole, however it is cut into runs and whichever
// of those could not be appended.
#include <deque>
#include <utility>

#include "runtime/encode/heap_output.h"
#include "runtime/encode/run_encoder.h"
#include "test/unit/tools/load/loading.h"
#include "tools/format/framing.h"

namespace pathprof {
namespace {

// A process whose threads each have counters, keyed counts and a binary tree of library calls.
class Counted {
 public:
  static constexpr uint64_t kThreads = 3;
  static constexpr uint64_t kCounters = 600;
  static constexpr uint64_t kKeys = 40;
  static constexpr uint32_t kRecords = 255;

  Counted() {
    proto::Description description;
    description.set_counters(kCounters);
    packed_ = packDescription(description.SerializeAsString());
    module_.key = 7;
    module_.description = {packed_.data(), packed_.size()};
    module_.plain_counters = kCounters;
    process_.id = 1;
    process_.schema = {"", 0};
    process_.modules = &module_;
    for (uint32_t tid = 1; tid <= kThreads; ++tid) addThread(threads_.emplace_back(), tid);
  }

  // Returns the bytes of the runs, of which only the first `room` can be appended.
  std::string write(size_t figure_bytes, uint64_t room = UINT64_MAX) {
    rt::Run<rt::HeapPages> run;
    run.figure_bytes = figure_bytes;
    LimitedOutput output{{process_}, room};
    rt::RunEncoder(*this, process_, run, output).encode({rt::EndingKind::kExit, 3}, 1000);
    return output.bytes;
  }

  template <typename T>
  static T* at(T* pointer, uint64_t /*count*/ = 1) {
    return pointer;
  }

 private:
  struct LimitedOutput : rt::HeapOutput {
    uint64_t room;
    // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method)
    bool append(const rt::Run<rt::HeapPages>& run) { return room-- > 0 && HeapOutput::append(run); }
  };

  struct OneThread {
    rt::ThreadProfile profile;
    rt::CounterBlock block;
    uint64_t counters[kCounters], written[kCounters];
    rt::KeyedRecord keyed[kKeys];
    abi::Record records[kRecords];
    abi::Frame frames[kRecords];
    rt::RareFields rare[kRecords];
  };

  void addThread(OneThread& thread, uint32_t tid) {
    thread.profile.tid = tid;
    thread.profile.threads = 1;
    thread.profile.cpu_ns = 50;
    rt::push(process_.profiles, &thread.profile);
    thread.block.counters = thread.counters;
    thread.block.written = thread.written;
    rt::push(module_.blocks, &thread.block);
    for (uint64_t i = 0; i < kCounters; ++i) thread.counters[i] = i;
    for (uint64_t i = 0; i < kKeys; ++i) {
      thread.keyed[i].key = i + 1;
      thread.keyed[i].count = &thread.counters[i + 1];
      rt::push(thread.block.keyed, &thread.keyed[i]);
    }
    for (uint32_t i = 0; i < kRecords; ++i) {
      abi::Record& record = thread.records[i];
      record.kind = i == 0 ? rt::RecordKind::kRoot : rt::RecordKind::kLibraryTarget;
      record.parent = i == 0 ? nullptr : &thread.records[(i - 1) / 2];
      record.frame = &thread.frames[i];
      record.rare = &thread.rare[i];
      record.rare->target = {i % 2 == 0 ? "a" : "b", 1};
      record.frame->calls = record.figures[rt::kClockedNs] = record.longest_ns = i + 1;
      rt::push(thread.profile.records, &record);
    }
  }

  std::string packed_;
  rt::Module module_ = {};
  rt::Process process_ = {};
  std::deque<OneThread> threads_;
};

void expectAllOnce(const std::string& bytes) {
  const absl::StatusOr<Recording> recording = loadBytes(bytes);
  ASSERT_EQ(messages(recording), "");
  EXPECT_EQ(recording->runs_used, 1);
  EXPECT_EQ(recording->builds.at(0).wall_ns, 1000);
  EXPECT_EQ(recording->builds[0].endings.at(0).code, 3);
  const RecordedModule& module = recording->modules.at(0);
  for (uint64_t i = 0; i < Counted::kCounters; ++i) {
    ASSERT_EQ(module.counters[i], Counted::kThreads * i);
  }
  ASSERT_EQ(module.keyed.size(), Counted::kKeys);
  for (const KeyedCount& keyed : module.keyed)
    ASSERT_EQ(keyed.count, Counted::kThreads * keyed.key);
  ASSERT_EQ(recording->threads.size(), Counted::kThreads);
  for (const RecordedThread& thread : recording->threads) {
    EXPECT_EQ(thread.threads, 1);
    EXPECT_EQ(thread.cpu_ns, 50);
    ASSERT_EQ(thread.contexts.size(), Counted::kRecords);
    for (size_t i = 1; i < thread.contexts.size(); ++i) {
      const RecordedContext& context = thread.contexts[i];
      ASSERT_EQ(context.calls, 2 * thread.contexts[context.parent].calls + (context.target == "a"));
      ASSERT_EQ(context.clocked_ns, context.calls);
      ASSERT_EQ(context.longest_ns, context.calls);
    }
  }
}

std::vector<uint64_t> runSizes(const std::string& bytes) {
  ByteStream stream(bytes);
  RunScanner scanner(stream);
  std::vector<uint64_t> sizes;
  while (const std::optional<Segment> run = scanner.next().value()) sizes.push_back(run->size);
  return sizes;
}

TEST(EncodedRuns, AreCutWhereTheyWouldBeLarge) {
  const std::string one = Counted().write(rt::kFigureBytesPerRun);
  EXPECT_THAT(runSizes(one), testing::ElementsAre(testing::Gt(15'000)));
  expectAllOnce(one);

  const std::string many = Counted().write(/*figure_bytes=*/2000);
  EXPECT_THAT(runSizes(many), testing::Each(testing::Lt(4000)));
  expectAllOnce(many);
}

TEST(EncodedRuns, KeepWhatCouldNotBeAppended) {
  const size_t runs = runSizes(Counted().write(2000)).size();
  for (uint64_t room = 0; room < runs; ++room) {
    Counted process;
    std::string bytes = process.write(2000, room);
    EXPECT_EQ(runSizes(bytes).size(), room);
    EXPECT_EQ(process.write(2000, /*room=*/0), "");
    bytes += process.write(2000);
    expectAllOnce(bytes);
  }
}

}  // namespace
}  // namespace pathprof
