// Dates in UTC, without libc: its own functions take a lock and read files.
#pragma once

#include <stdint.h>

namespace pathprof::rt {

struct Date {
  unsigned year, month, day, hour, minute, second;
};

inline Date dateOf(uint64_t unix_seconds) {
  constexpr uint8_t kDaysInMonth[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
  constexpr unsigned kSecondsInDay = 24 * 3600;
  const unsigned clock = unix_seconds % kSecondsInDay;
  Date date = {1970, 1, 1, clock / 3600, clock / 60 % 60, clock % 60};
  for (uint64_t days = unix_seconds / kSecondsInDay;;) {
    const bool is_leap = date.year % 4 == 0 && (date.year % 100 != 0 || date.year % 400 == 0);
    const unsigned in_month = kDaysInMonth[date.month - 1] + (is_leap && date.month == 2 ? 1 : 0);
    if (days < in_month) return date.day += days, date;
    days -= in_month;
    if (++date.month > 12) date.month = 1, date.year++;
  }
}

}  // namespace pathprof::rt
