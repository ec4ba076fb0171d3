// Where a keyed table puts the targets of an indirect call.
#include <gtest/gtest.h>

#include "runtime/abi/abi.h"

namespace pathprof::abi {
namespace {

// Instances of one template are often of one size, and lie side by side.
TEST(KeyedTable, NeighbouringFunctionsRarelyShareAPlace) {
  const KeyedTable table = {.first_entry = 0, .bits = 4, .holds_targets = 1};
  const auto place = [&](uint64_t key) { return key * spreadOf(table) >> (64 - table.bits); };
  constexpr uint64_t kFirst = 0x555555554000;
  constexpr uint64_t kPairs = 512;
  for (uint64_t size = 16; size <= 192; size += 16) {
    uint64_t collisions = 0;
    for (uint64_t at = kFirst; at < kFirst + 16 * kPairs; at += 16) {
      if (place(at) == place(at + size)) collisions++;
    }
    EXPECT_LT(collisions, kPairs / 8) << size << " bytes apart";
  }
}

}  // namespace
}  // namespace pathprof::abi
