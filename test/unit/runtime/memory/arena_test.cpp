// The arena hands each byte to one caller, zeroed, and fails without harm.
#include "runtime/memory/arena.h"

#include <algorithm>
#include <array>
#include <random>
#include <span>
#include <string_view>

#include <gmock/gmock.h>

#include "runtime/memory/live_file.h"
#include "runtime/memory/this_process.h"
#include "test/unit/runtime/racing.h"

namespace pathprof::rt {

// What the arena needs of the rest of the runtime.
Process* process;
void report(Trouble trouble) { process->troubles |= uint64_t{1} << trouble; }
void addToLiveFile(Chunk& /*chunk*/, size_t /*filled*/) {}

namespace {

class ArenaTest : public testing::Test {
 protected:
  ArenaTest() { process = allocateProcess(); }

  static bool isInAChunk(std::span<const char> bytes) {
    for (const Chunk* chunk = process->chunks; chunk != nullptr; chunk = chunk->next) {
      const char* first = reinterpret_cast<const char*>(chunk + 1);
      const char* end = reinterpret_cast<const char*>(chunk) + std::min(chunk->used, chunk->size);
      if (bytes.data() >= first && bytes.data() + bytes.size() <= end) return true;
    }
    return false;
  }
};

TEST_F(ArenaTest, RacingThreadsGetZeroedMemoryOfTheirOwn) {
  std::array<std::vector<std::span<char>>, kThreads> pieces;
  race([&](unsigned thread) {
    std::mt19937 dice(thread);
    for (int i = 0; i < 3000; i++) {
      const size_t size = i % 1000 == 500 ? 200000 : 1 + dice() % 200;
      const std::span piece(static_cast<char*>(allocate(process->arena, size)), size);
      ASSERT_EQ(reinterpret_cast<uintptr_t>(piece.data()) % 8, 0);
      ASSERT_EQ(std::ranges::count(piece, 0), std::ssize(piece));
      std::ranges::fill(piece, 1 + thread);
      pieces[thread].push_back(piece);
    }
  });
  for (unsigned thread = 0; thread < kThreads; thread++) {
    for (const std::span<char> piece : pieces[thread]) {
      ASSERT_EQ(std::ranges::count(piece, 1 + thread), std::ssize(piece));
      ASSERT_TRUE(isInAChunk(piece));
    }
  }
}

TEST_F(ArenaTest, ALargePieceLeavesTheCurrentChunkInUse) {
  auto* before = allocate<uint64_t>(process->arena);
  EXPECT_NE(allocate(process->arena, size_t{8} << 20), nullptr);
  EXPECT_EQ(allocate<uint64_t>(process->arena), before + 1);
}

TEST_F(ArenaTest, RunningOutIsReportedAndLeavesItUsable) {
  EXPECT_EQ(allocate(process->arena, size_t{1} << 60), nullptr);
  EXPECT_EQ(process->troubles, uint64_t{1} << kOutOfMemory);
  const Bytes kept = keep("text", 4);
  EXPECT_EQ(std::string_view(static_cast<const char*>(kept.data), kept.size), "text");
}

}  // namespace
}  // namespace pathprof::rt
