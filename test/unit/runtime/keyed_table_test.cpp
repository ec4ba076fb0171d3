// Where a keyed table puts the targets of an indirect call.
#include <gtest/gtest.h>

#include "runtime/abi.h"

namespace pathprof::abi {
namespace {

// Instances of one template are often of one size, and lie side by side.
TEST(KeyedTable, NeighbouringFunctionsGetPlacesOfTheirOwn) {
  const KeyedTable table = {.first_entry = 0, .bits = 4, .holds_targets = 1};
  const auto place = [&](uint64_t key) { return key * spreadOf(table) >> (64 - table.bits); };
  for (uint64_t first = 0x555555554000; first < 0x555555556000; first += 16) {
    for (uint64_t size = 16; size <= 192; size += 16) {
      ASSERT_NE(place(first), place(first + size)) << size << " bytes after " << first;
    }
  }
}

}  // namespace
}  // namespace pathprof::abi
