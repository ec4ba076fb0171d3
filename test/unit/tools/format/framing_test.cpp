// Damage of every kind costs only the runs that it touches, and is never read as counts.
#include "tools/format/framing.h"

#include <zlib.h>

#include "test/unit/tools/load/loading.h"
#include "tools/base/text.h"
#include "tools/format/limits.h"

namespace pathprof {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string runBytes(uint64_t count) { return profileFromText(countingRun(count)); }

std::string gzip(std::string bytes) {
  z_stream stream{};
  deflateInit2(&stream, 1, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY);
  std::string packed(deflateBound(&stream, bytes.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(bytes.data());
  stream.avail_in = bytes.size();
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = packed.size();
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

TEST(Framing, FileCutAtAnyByteKeepsItsWholeRuns) {
  const std::string first = runBytes(1);
  const std::string second = runBytes(10);
  for (size_t size = 1; size < second.size(); ++size) {
    const auto recording = loadBytes(first + second.substr(0, size));
    ASSERT_EQ(firstCounter(recording), 1) << size;
    ASSERT_THAT(messages(recording),
                HasSubstr(absl::StrCat(counted(size, "byte"), " at offset ", first.size(),
                                       ": a run that is cut short")));
    ASSERT_THAT(messages(loadBytes(second.substr(0, size))), HasSubstr("error: p: no whole run"));
  }
}

TEST(Framing, RunTornAtAnyByteCostsOnlyItself) {
  const std::string torn = runBytes(1);
  const std::string rest = runBytes(10) + runBytes(100);
  for (size_t size = 1; size < torn.size(); ++size) {
    const std::string damaged = torn.substr(0, size) + rest;
    ASSERT_EQ(firstCounter(loadBytes(damaged)), 110) << size;
    const auto recording = loadBytes(torn + damaged);
    ASSERT_EQ(firstCounter(recording), 111) << size;
    ASSERT_THAT(messages(recording), HasSubstr("left out " + counted(size, "byte")));
  }
}

TEST(Framing, FlippedBitIsNeverCounted) {
  const std::string victim = runBytes(1);
  const std::string good = runBytes(10);
  for (size_t at = 0; at < victim.size(); ++at) {
    std::string corrupt = victim;
    corrupt[at] = static_cast<char>(corrupt[at] ^ (1 << at % 8));
    const auto recording = loadBytes(absl::StrCat(good, corrupt, good));
    ASSERT_EQ(firstCounter(recording), 20) << at;
    ASSERT_THAT(messages(recording), HasSubstr("left out")) << at;
  }
}

TEST(Framing, FindsARunWhereverItLiesInGarbage) {
  const std::string run = runBytes(7);
  for (size_t size = 65'500; size < 65'560; ++size) {
    ASSERT_EQ(firstCounter(loadBytes(std::string(size, '\0') + run)), 7) << size;
  }
}

TEST(Framing, MagicWithinARunIsOnlyData) {
  const auto recording = loadText(countingRun(3, R"(arguments: "\n\n\n\bPATHPROF")"));
  EXPECT_EQ(firstCounter(recording), 3);
  EXPECT_EQ(messages(recording), "");
}

TEST(Framing, NamesTheProcessWhoseRunWasLost) {
  const std::string lost = profileFromText(countingRun(1, "program: '/bin/a\\033b' pid: 42"));
  EXPECT_THAT(messages(loadBytes(lost.substr(0, 200) + runBytes(1))),
              HasSubstr("(of /bin/a\uFFFDb, pid 42)"));
}

TEST(Framing, StrictRefusesDamage) {
  EXPECT_TRUE(loadBytes(runBytes(1), {.strict = true, .run = {}}).ok());
  EXPECT_THAT(messages(loadBytes(runBytes(1) + "x", {.strict = true, .run = {}})),
              HasSubstr("With --strict, that is an error"));
}

TEST(Framing, ManyDamagedPlacesAreCountedAndThenRefused) {
  std::string bytes = runBytes(1);
  for (int i = 0; i < 25; ++i) bytes += kMagicPacket;
  EXPECT_THAT(messages(loadBytes(bytes)), HasSubstr("Not listed: 5 more damaged places."));
  for (uint64_t i = 0; i < kMaxDamagedPlaces; ++i) bytes += kMagicPacket;
  EXPECT_THAT(messages(loadBytes(bytes)), HasSubstr("more than 100000 damaged places"));
}

TEST(Gzip, ReadsEveryMember) {
  const auto recording = loadBytes(gzip(runBytes(1)) + gzip(runBytes(10) + runBytes(100)));
  EXPECT_EQ(firstCounter(recording), 111);
  EXPECT_EQ(messages(recording), "");
}

TEST(Gzip, ReportsACutAndTrailingBytes) {
  const std::string whole = gzip(runBytes(1));
  const auto cut = loadBytes(whole + whole.substr(0, whole.size() / 2));
  EXPECT_EQ(firstCounter(cut), 1);
  EXPECT_THAT(messages(cut), HasSubstr("the gzip data is damaged (it is cut short)"));
  EXPECT_THAT(messages(loadBytes(whole + runBytes(10))), HasSubstr("the gzip data is damaged"));
}

TEST(Foreign, NamesEachKindAndItsTool) {
  using namespace std::string_literals;
  const std::pair<std::string, const char*> files[] = {
      {"gmon\1\0\0\0"s, "`gprof PROGRAM FILE`"},
      {"\x81rforpl\xff\12\0\0\0"s, "(.profraw)"},
      {"\xfflprofi\x81\14\0\0\0"s, "(.profdata)"},
      {"adcg*22B", "(.gcda)"},
      {"PERFILE2h\0\0\0"s, "`perf report`"},
      {"\177ELF\2\1\1" + runBytes(1), "an executable"},
      {gzip("\x0a\x04\x08\x01\x10\x02\x32\x00"s), "a pprof profile"},
      {"\x48\x01\x5a\x04\x08\x01\x10\x02", "a pprof profile"},
      {"\1\0\0\0\6\0\0\0./app \0\0\5\0\0\0\1\0\0\0"s, "packet 5 is path data"},
      {"int main() {}\n", "no run begins anywhere in it"},
      {std::string(100, '\0'), "no run begins anywhere in it"},
  };
  for (const auto& [bytes, expected] : files) {
    EXPECT_THAT(messages(loadBytes(bytes)), HasSubstr("error: p: this is not a pathprof profile"));
    EXPECT_THAT(messages(loadBytes(bytes)), HasSubstr(expected));
  }
  EXPECT_THAT(messages(loadBytes("")), HasSubstr("the file is empty"));
  EXPECT_THAT(messages(loadBytes(gzip(""))), Not(HasSubstr("damaged")));
}

TEST(Framing, ATrailerThatIsTooLongDoesNotSwallowTheNextMagic) {
  constexpr size_t kTrailerLengthFromEnd = 8;
  std::string damaged = runBytes(1);
  damaged[damaged.size() - kTrailerLengthFromEnd] += kMagicPacket.size();
  EXPECT_EQ(firstCounter(loadBytes(damaged + runBytes(10))), 10);
}

TEST(Framing, ARunThatLacksItsLastByteIsNotCompletedByTheNext) {
  std::string torn;
  for (int pid = 1; !torn.ends_with(kMagicPacket.front()); ++pid) {
    torn = profileFromText(countingRun(1, absl::StrCat("pid: ", pid)));
  }
  const std::string next = profileFromText(countingRun(10));
  EXPECT_EQ(firstCounter(loadBytes(torn + next)), 11);
  torn.pop_back();
  EXPECT_EQ(firstCounter(loadBytes(torn + next)), 10);
}

}  // namespace
}  // namespace pathprof
