// When the longest call is known.
#include "tools/model/figures.h"

#include <gtest/gtest.h>

namespace pathprof {
namespace {

TEST(Longest, IsKnownOnlyIfNoUnseenCallCouldBeLonger) {
  EXPECT_EQ((Longest{.seen_ns = 471}.ns()), 471);
  EXPECT_EQ((Longest{.seen_ns = 471, .unseen_ns = 8000}.ns()), 0);
  EXPECT_EQ((Longest{.seen_ns = 9000, .unseen_ns = 8000}.ns()), 9000);
}

TEST(Longest, OneContextsDoubtHoldsForTheFunction) {
  Longest longest{.seen_ns = 500};
  longest += {.seen_ns = 20, .unseen_ns = 8000};
  EXPECT_EQ(longest.ns(), 0);
  longest += {.seen_ns = 50'000};
  EXPECT_EQ(longest.ns(), 50'000);
}

}  // namespace
}  // namespace pathprof
