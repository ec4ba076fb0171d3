// Users' bytes as text.
#include "tools/base/text.h"

#include <gtest/gtest.h>

namespace pathprof {
namespace {

TEST(Text, Latin1AndUtf8GiveTheSameText) {
  EXPECT_EQ(toUtf8("caf\xE9"), "café");
  EXPECT_EQ(toUtf8("café"), "café");
}

TEST(Text, AStrayByteSpoilsNoOtherLetter) { EXPECT_EQ(toUtf8("да caf\xE9 да"), "да café да"); }

TEST(Text, AThreadsNameKeepsItsWholeLetters) {
  const auto cut = [](std::string_view name) { return withoutCutCharacter(name.substr(0, 15)); };
  EXPECT_EQ(cut("загрузчик"), "загрузч");
  EXPECT_EQ(cut("worker-thread語"), "worker-thread");
  EXPECT_EQ(cut("worker-threa🧵"), "worker-threa");
  EXPECT_EQ(cut("worker-threa語語"), "worker-threa語");
  EXPECT_EQ(cut("caf\xE9"), "caf\xE9");
}

TEST(Text, ControlCharactersDoNotGetThrough) {
  EXPECT_EQ(printable("a\033[2J\n\x7F"), "a\uFFFD[2J\uFFFD\uFFFD");
  EXPECT_EQ(printable("\x9B"
                      "2J"),
            "\uFFFD2J");
}

}  // namespace
}  // namespace pathprof
