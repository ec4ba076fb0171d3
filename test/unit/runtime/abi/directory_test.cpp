#include "runtime/abi/directory.h"

#include <string>

#include <gtest/gtest.h>

namespace pathprof::abi {
namespace {

std::string bare(const char* name) {
  std::string result;
  eachLetterOfBareName(name, [&](char letter) { result += letter; });
  return result;
}

TEST(BareName, DropsWhatPeopleLeaveOut) {
  EXPECT_EQ(bare("db::(anonymous namespace)::Table<std::pair<int, char>>::get(Key) const &"),
            "db::Table::get");
  EXPECT_EQ(bare("name[abi:cxx11]"), "name");
  EXPECT_EQ(bare("f<((1) > (2)), (3 < 4)>::g"), "f::g");
  EXPECT_EQ(bare("Server::run(int) const::$_0::operator()"), "Server::run::$_0::operator()");
  EXPECT_EQ(bare("a<int, 3>,b(int, int)"), "a,b");
}

TEST(BareName, KeepsTheBracketsOfOperators) {
  for (const char* name :
       {"A::operator<", "A::operator<<", "A::operator<=", "A::operator<<=", "A::operator<=>",
        "A::operator>>", "A::operator->", "A::operator()", "A::operator[]", "operator new[]"}) {
    EXPECT_EQ(bare(name), name);
    EXPECT_EQ(bare((std::string(name) + "<int>(int)").c_str()), name);
  }
}

TEST(BareName, EndsWithinBracketsThatAreNotClosed) {
  EXPECT_EQ(bare("f<(int"), "f");
  EXPECT_EQ(bare("operator"), "operator");
}

}  // namespace
}  // namespace pathprof::abi
