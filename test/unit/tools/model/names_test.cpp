// Short names of functions.
#include "tools/model/names.h"

#include <gtest/gtest.h>

namespace pathprof {
namespace {

TEST(Names, ShortOnesKeepScopesAndOperators) {
  EXPECT_EQ(shortName("main"), "main");
  EXPECT_EQ(shortName("_ZNSt6vectorIiSaIiEE9push_backERKi"), "std::vector<…>::push_back");
  EXPECT_EQ(shortName("_ZN12_GLOBAL__N_14workEv"), "work");
  EXPECT_EQ(shortName("_ZN1AIiElsEi"), "A<…>::operator<<");
  EXPECT_EQ(shortName("_ZZ4mainENK3$_0clEv"), "main::$_0::operator()");
  EXPECT_EQ(shortName("_Z4nameB5cxx11v"), "name");
  EXPECT_EQ(shortName("_Znot mangled"), "_Znot mangled");
}

}  // namespace
}  // namespace pathprof
