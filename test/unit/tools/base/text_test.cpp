// Names, users' bytes and figures as text.
#include "tools/base/text.h"

#include <gtest/gtest.h>

#include "tools/model/names.h"
#include "tools/report/text/report.h"

namespace pathprof {
namespace {

TEST(Text, Latin1AndUtf8GiveTheSameText) {
  EXPECT_EQ(toUtf8("caf\xE9"), "café");
  EXPECT_EQ(toUtf8("café"), "café");
}

TEST(Text, ControlCharactersDoNotGetThrough) {
  EXPECT_EQ(printable("a\033[2J\n\x7F"), "a\uFFFD[2J\uFFFD\uFFFD");
  EXPECT_EQ(printable("\x9B"
                      "2J"),
            "\uFFFD2J");
}

TEST(Names, ShortOnesKeepScopesAndOperators) {
  EXPECT_EQ(shortName("main"), "main");
  EXPECT_EQ(shortName("_ZNSt6vectorIiSaIiEE9push_backERKi"), "std::vector<…>::push_back");
  EXPECT_EQ(shortName("_ZN12_GLOBAL__N_14workEv"), "work");
  EXPECT_EQ(shortName("_ZN1AIiElsEi"), "A<…>::operator<<");
  EXPECT_EQ(shortName("_ZZ4mainENK3$_0clEv"), "main::$_0::operator()");
  EXPECT_EQ(shortName("_Z4nameB5cxx11v"), "name");
  EXPECT_EQ(shortName("_Znot mangled"), "_Znot mangled");
}

TEST(Figures, DurationsHaveThreeDigits) {
  EXPECT_EQ(formatDuration(999), "999 ns");
  EXPECT_EQ(formatDuration(999'600), "1.00 ms");
  EXPECT_EQ(formatDuration(9'996'000), "10.0 ms");
  EXPECT_EQ(formatDuration(7.2e12), "7200 s");
}

TEST(Figures, PercentagesNeverRoundToNoneOrAll) {
  EXPECT_EQ(formatPercent(1e-9), "<0.1%");
  EXPECT_EQ(formatPercent(0.99999), "99.9%");
  EXPECT_EQ(formatPercent(1), "100%");
}

}  // namespace
}  // namespace pathprof
