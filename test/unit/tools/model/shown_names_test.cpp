// Names are as short as they can be while no two are alike.
#include "tools/model/shown_names.h"

#include <string>
#include <vector>

#include <gmock/gmock.h>

namespace pathprof {
namespace {

using testing::ElementsAre;

std::vector<std::string> shown(const std::vector<ShownNames::Entry>& entries) {
  ShownNames names(entries);
  std::vector<std::string> all(entries.size());
  for (uint32_t i = 0; i < entries.size(); ++i) all[i] = names.of(i);
  return all;
}

TEST(ShownNames, OneOfAKindHasNoArguments) {
  EXPECT_THAT(shown({{"_Z6kernelILi30EEvi"}, {"_ZN3geo4areaEii"}, {"main"}}),
              ElementsAre("kernel<…>", "geo::area", "main"));
}

TEST(ShownNames, InstancesShowTheArgumentsThatDiffer) {
  EXPECT_THAT(shown({{"_Z6kernelILi30EEvi"}, {"_Z6kernelILi3EEvi"}}),
              ElementsAre("kernel<30>", "kernel<3>"));
  EXPECT_THAT(shown({{"_ZN3MapIi4ListIcEdE3addEv"}, {"_ZN3MapIi4ListIlEdE3addEv"}}),
              ElementsAre("Map<…, List<char>, …>::add", "Map<…, List<long>, …>::add"));
}

TEST(ShownNames, OverloadsShowTheParametersThatDiffer) {
  EXPECT_THAT(shown({{"_Z4findv"}, {"_Z4findii"}, {"_Z4findiPKc"}}),
              ElementsAre("find()", "find(int, int)", "find(int, char const*)"));
  EXPECT_THAT(
      shown({{"_ZN1AltEi"}, {"_ZN1AltEd"}, {"_ZNK1AltEd"}}),
      ElementsAre("A::operator<(int)", "A::operator<(double)", "A::operator<(double) const"));
}

TEST(ShownNames, TheRestGetLabels) {
  EXPECT_THAT(shown({{"_ZN4FileD0Ev"}, {"_ZN4FileD2Ev"}}),
              ElementsAre("File::~File [deleting]", "File::~File"));
  const std::vector<ShownNames::Entry> statics{
      {"init", "/src/io.c", 12}, {"init", "/a/db.c", 3}, {"init", "/b/db.c", 3}};
  EXPECT_THAT(shown(statics),
              ElementsAre("init [io.c:12]", "init [db.c:3] [1]", "init [db.c:3] [2]"));
  EXPECT_EQ(ShownNames(statics).besidePlace(0), "init");
}

TEST(ShownNames, SayWhatTheSourceSays) {
  EXPECT_THAT(shown({{"_ZZ4mainENK3$_0clEv", "a.cpp", 12},
                     {"_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE6appendEPKc"}}),
              ElementsAre("main::{lambda:12}", "std::string::append"));
  EXPECT_EQ(bareName("_ZNSt6vectorIiSaIiEE9push_backERKi"), "std::vector::push_back");
  EXPECT_EQ(bareName("_ZNSt3__16vectorIiNS_9allocatorIiEEE5clearB8ne190107Ev"),
            "std::vector::clear");
}

}  // namespace
}  // namespace pathprof
