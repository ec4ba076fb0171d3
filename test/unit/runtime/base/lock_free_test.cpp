// Racing threads lose no item, get none twice, and never see one that is incomplete.
#include "runtime/base/lock_free.h"

#include <algorithm>
#include <array>
#include <deque>
#include <numeric>

#include <gtest/gtest.h>

#include "test/unit/runtime/racing.h"

namespace pathprof::rt {
namespace {

struct Item {
  uint64_t key = 0;
  Item* children[2] = {};
  Item* next = nullptr;
  uint64_t payload = 0;
};

size_t depthOf(const Item* item) {
  return item == nullptr ? 0 : 1 + std::max(depthOf(item->children[0]), depthOf(item->children[1]));
}

TEST(LockFree, AListKeepsEveryItemWhileItIsWalked) {
  constexpr uint64_t kEach = 5000;
  std::vector<Item> items(kThreads * kEach);
  Item* list = nullptr;
  const auto sum = [&] {
    uint64_t total = 0;
    for (const Item* item = load(list); item != nullptr; item = item->next) total += item->payload;
    return total;
  };
  race([&](unsigned thread) {
    for (uint64_t i = 0; i < kEach; i++) {
      items[thread * kEach + i].payload = 1;
      push(list, &items[thread * kEach + i]);
      if (i % 500 == 0) EXPECT_GT(sum(), i);
    }
  });
  EXPECT_EQ(sum(), items.size());
}

TEST(LockFree, ThreadsThatAddOneKeyGetOneItem) {
  constexpr uint64_t kKeys = 5000;
  std::array<std::deque<Item>, kThreads> made;
  std::array<std::vector<Item*>, kThreads> found;
  Item* root = nullptr;
  race([&](unsigned thread) {
    for (uint64_t key = 0; key < kKeys; key++) {
      Item* item = findOrAdd(root, key, [&] {
        if (key % 64 == 0) std::this_thread::yield();  // Lets another thread take the place.
        return &made[thread].emplace_back(Item{.payload = ~key});
      });
      EXPECT_TRUE(item->key == key && item->payload == ~key);
      found[thread].push_back(item);
    }
  });
  for (const std::vector<Item*>& each : found) EXPECT_EQ(each, found[0]);
}

// As a signal handler does.
TEST(LockFree, AnAdditionMayBeInterruptedByAnother) {
  Item outer, inner;
  for (const uint64_t inner_key : {1, 2}) {
    outer = inner = {};
    Item* root = nullptr;
    const Item* added = findOrAdd(root, 1, [&] {
      findOrAdd(root, inner_key, [&] { return &inner; });
      return &outer;
    });
    EXPECT_EQ(added, inner_key == 1 ? &inner : &outer);
    EXPECT_EQ(findOrAdd(root, 1, []() -> Item* { return nullptr; }), added);
    EXPECT_EQ(findOrAdd(root, inner_key, []() -> Item* { return nullptr; }), &inner);
  }
}

TEST(LockFree, AFailedAdditionChangesNothing) {
  Item* root = nullptr;
  EXPECT_EQ(findOrAdd(root, 1, []() -> Item* { return nullptr; }), nullptr);
  EXPECT_EQ(root, nullptr);
}

// Path numbers and addresses differ in a few neighbouring bits.
TEST(LockFree, KeysWithAnyStrideKeepTheTrieShallow) {
  for (unsigned shift = 0; shift <= 52; shift += 4) {
    std::deque<Item> items;
    Item* root = nullptr;
    for (uint64_t i = 0; i < 4096; i++) {
      findOrAdd(root, i << shift, [&] { return &items.emplace_back(); });
    }
    EXPECT_EQ(items.size(), 4096);
    EXPECT_LE(depthOf(root), 24) << shift;
  }
}

TEST(LockFree, RacingWritersShareOutACountExactly) {
  constexpr uint64_t kEach = 20000;
  uint64_t count = 0, written = 0;
  std::array<uint64_t, kThreads> taken = {};
  race([&](unsigned thread) {
    for (uint64_t i = 0; i < kEach; i++) taken[thread] += advance(written, fetchAdd(count, 1) + 1);
  });
  EXPECT_EQ(std::reduce(taken.begin(), taken.end()), kThreads * kEach);
}

TEST(LockFree, AdvanceNeverGoesBackAndWrapsAround) {
  uint64_t place = ~uint64_t{0};
  EXPECT_EQ(advance(place, 4), 5);
  EXPECT_EQ(advance(place, 3), 0);
  EXPECT_EQ(place, 4);
}

}  // namespace
}  // namespace pathprof::rt
