// Where a running thread's time since its last event goes.
#include "tools/load/live_threads.h"

#include <sys/mman.h>
#include <unistd.h>

#include <utility>

#include <gtest/gtest.h>

namespace pathprof {
namespace {

constexpr uint64_t kTickNs = 4;
constexpr uint64_t kNowNs = 1000;

enum : uint8_t { kRoot, kMain, kCallee, kFiber, kFiberWait, kRecords };

// A live file of one chunk. The thread's last event, at time 0, left it in main, which is clocked.
struct alignas(rt::kChunkUnit) Memory {
  rt::Chunk chunk;
  rt::Process process;
  rt::Thread thread;
  rt::ThreadProfile profile;
  abi::Record records[kRecords];
  abi::Frame frames[kRecords];
};

class LiveThreads : public testing::Test {
 protected:
  LiveThreads() {
    memory_.chunk.magic = rt::kChunkMagic;
    memory_.chunk.layout_version = rt::kLayoutVersion;
    memory_.chunk.address = &memory_.chunk;
    memory_.chunk.size = sizeof memory_;
    memory_.process.tick_ns = kTickNs;
    memory_.process.threads = &memory_.thread;
    memory_.thread.state = rt::ThreadState::kRunning;
    memory_.thread.profile = &memory_.profile;
    memory_.thread.position = &memory_.records[kMain];
    link(kMain, kRoot).clocked = 1;
    link(kCallee, kMain);
    link(kFiber, kRoot);
    link(kFiberWait, kFiber).kind = rt::RecordKind::kLibrary;
  }

  abi::Record& link(int id, int parent) {
    abi::Record& record = memory_.records[id];
    record.parent = &memory_.records[parent];
    record.depth = record.parent->depth + 1;
    record.frame = &memory_.frames[id];
    record.frame->record = &record;
    record.next = std::exchange(memory_.profile.records, &record);
    return record;
  }

  void settle(std::optional<uint64_t> cpu_ns) {
    const int file = memfd_create("live", 0);
    ASSERT_EQ(write(file, &memory_, sizeof memory_), sizeof memory_);
    ASSERT_TRUE(copy_.read(file).ok());
    close(file);
    settleLiveThreads(copy_, memory_.process, kNowNs, [&](uint32_t) { return cpu_ns; });
  }

  uint64_t figure(int id, rt::Figure figure) {
    const abi::Record& record = *copy_.at(&memory_.records[id]);
    if (figure < rt::kCommonFigures) return record.figures[figure];
    const rt::RareFields* rare = copy_.at(record.rare);
    return rare == nullptr ? 0 : rare->figures[figure - rt::kCommonFigures];
  }

  Memory& memory() { return memory_; }

 private:
  Memory memory_ = {};
  LiveCopy copy_;
};

TEST_F(LiveThreads, TheDeepestBusyFrameInThePoolHasStalled) {
  for (const int id : {kMain, kCallee, kFiberWait}) memory().frames[id].busy = 1;
  settle(700);
  EXPECT_EQ(figure(kCallee, rt::kStalledNs), kNowNs - kTickNs);
  EXPECT_EQ(figure(kCallee, rt::kOffCpuNs), 300);
  EXPECT_EQ(figure(kMain, rt::kClockedNs), kTickNs);
}

TEST_F(LiveThreads, WithNoBusyFrameThePoolGetsTheTime) {
  settle(kNowNs);
  EXPECT_EQ(figure(kMain, rt::kClockedNs), kNowNs);
}

TEST_F(LiveThreads, WithNoCpuClockALoopRuns) {
  memory().frames[kCallee].busy = 1;
  settle(std::nullopt);
  EXPECT_EQ(figure(kCallee, rt::kOffCpuNs), 0);
}

TEST_F(LiveThreads, WithNoCpuClockALibraryCallWaits) {
  memory().frames[kFiberWait].busy = 1;
  settle(std::nullopt);
  EXPECT_EQ(figure(kFiberWait, rt::kOffCpuNs), kNowNs - kTickNs);
  EXPECT_EQ(figure(kMain, rt::kSharedOffCpuNs), kTickNs);
}

TEST(LiveCpuClock, KnowsNothingOfAProcessThatDoesNotMapTheFile) {
  EXPECT_EQ(cpuClockOf(getpid(), PATHPROF_TEST_DIR "/fuzz/seed.txt")(getpid()), std::nullopt);
}

}  // namespace
}  // namespace pathprof
