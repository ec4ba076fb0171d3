// A name that must be shortened keeps its method.
#include "tools/report/text/shorten.h"

#include <gtest/gtest.h>

namespace pathprof {
namespace {

TEST(Shorten, DropsScopesFromTheMiddle) {
  constexpr std::string_view kName = "db::detail::cache::Table<a::B>::find";
  EXPECT_EQ(dropScopes(kName, 36), kName);
  EXPECT_EQ(dropScopes(kName, 31), "db::…::cache::Table<a::B>::find");
  EXPECT_EQ(dropScopes(kName, 24), "db::…::Table<a::B>::find");
  EXPECT_EQ(dropScopes(kName, 20), "…::Table<a::B>::find");
  EXPECT_EQ(dropScopes(kName, 1), "…::find");
  EXPECT_EQ(dropScopes("a::B::operator<<(x::Y)", 1), "…::operator<<(x::Y)");
}

TEST(Shorten, CutsBetweenCharacters) { EXPECT_EQ(cutMiddle("éééééàààà", 5, 0.5), "éé…àà"); }

}  // namespace
}  // namespace pathprof
