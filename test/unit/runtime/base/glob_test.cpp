#include "runtime/base/glob.h"

#include <fnmatch.h>

#include <random>
#include <string>

#include <gtest/gtest.h>

namespace pathprof::rt {
namespace {

TEST(Glob, AgreesWithFnmatch) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  const auto some_of = [&](const std::string& letters) {
    std::string text(random() % 8, ' ');
    for (char& letter : text) letter = letters[random() % letters.size()];
    return text;
  };
  for (int i = 0; i < 20000; i++) {
    const std::string glob = some_of("ab*?"), text = some_of("ab");
    ASSERT_EQ(matchesWhole(glob.c_str(), text.c_str()), fnmatch(glob.c_str(), text.c_str(), 0) == 0)
        << glob << " and " << text;
  }
}

TEST(Glob, OuterScopesCanBeLeftOut) {
  EXPECT_TRUE(matchesName("get", "app::db::get"));
  EXPECT_TRUE(matchesName("db::*", "app::db::Table::find"));
  EXPECT_FALSE(matchesName("get", "app::db::forget"));
  EXPECT_FALSE(matchesName("db::*", "leveldb::get"));
  EXPECT_FALSE(matchesName("db", "app::db::get"));
  EXPECT_TRUE(matchesName("::get", "get"));
  EXPECT_FALSE(matchesName("::get", "db::get"));
}

}  // namespace
}  // namespace pathprof::rt
