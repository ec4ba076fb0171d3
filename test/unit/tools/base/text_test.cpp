// Users' bytes as text.
#include "tools/base/text.h"

#include <gtest/gtest.h>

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

}  // namespace
}  // namespace pathprof
