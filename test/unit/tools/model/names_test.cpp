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

TEST(Names, VariantsAreKnownByTheirOwnDigitAlone) {
  EXPECT_EQ(structorVariant("_ZN4FileD0Ev"), "deleting");
  EXPECT_EQ(structorVariant("_ZN4FileD1B8ne190107Ev"), "complete");
  EXPECT_EQ(structorVariant("_ZN4FileD2Ev"), "");
  EXPECT_EQ(structorVariant("_ZN4File5setD0Ev"), "");
  EXPECT_EQ(baseVariant("_ZN2C1C1E2D1"), "_ZN2C1C2E2D1");
  EXPECT_TRUE(isForwarder("_ZThn8_N4File5writeEv"));
  EXPECT_TRUE(isForwarder("_ZN4FileD0Ev"));
  EXPECT_FALSE(isForwarder("_ZN4FileC1Ev"));
}

TEST(Names, ALambdaIsNotAFunctionThatTakesOne) {
  EXPECT_TRUE(isLambda("_ZZ4mainENK3$_0clEv"));
  EXPECT_TRUE(isLambda("_ZZ1fvENKUliE_clEi"));
  EXPECT_TRUE(isLambda("_ZZ1fvENKUlT_E0_clIiEEDaS_"));
  EXPECT_FALSE(isLambda("_Z3runIZ4mainE3$_0EvT_"));
  EXPECT_FALSE(isLambda("_ZNK5HolderIZ4mainE3$_0EclEv"));
}

}  // namespace
}  // namespace pathprof
