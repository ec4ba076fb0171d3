#include "runtime/base/calendar.h"

#include <ctime>
#include <tuple>

#include <gtest/gtest.h>

namespace pathprof::rt {
namespace {

// The step is a little under a day, so every date up to 2106 comes up, at many times.
TEST(Calendar, AgreesWithTheCLibrary) {
  for (time_t seconds = 0; seconds < time_t{1} << 32; seconds += 86399) {
    tm expected;
    gmtime_r(&seconds, &expected);
    const Date date = dateOf(seconds);
    ASSERT_EQ((std::tuple<int, int, int, int, int, int>(date.year, date.month, date.day, date.hour,
                                                        date.minute, date.second)),
              std::tuple(expected.tm_year + 1900, expected.tm_mon + 1, expected.tm_mday,
                         expected.tm_hour, expected.tm_min, expected.tm_sec))
        << seconds;
  }
}

}  // namespace
}  // namespace pathprof::rt
