#include "runtime/system/settings.h"

#include <elf.h>
#include <unistd.h>

#include "runtime/system/libc.h"
#include "runtime/system/message.h"
#include "runtime/system/system.h"

namespace pathprof::rt {

Settings settings;

namespace {

constexpr uint64_t kMillion = 1000000;
constexpr uint64_t kDefaultTreeKb = uint64_t{32} * 1024;
constexpr uint64_t kDefaultTraceKb = uint64_t{4} * 1024;
constexpr uint64_t kLargestTraceKb = uint64_t{1024} * 1024;

Choice readChoice(const char* name) {
  const char* value = variable(name);
  if (value == nullptr) return Choice::kUnset;
  if (equal(value, "0") || equal(value, "1")) return *value == '1' ? Choice::kOn : Choice::kOff;
  say(name, " must be 0 or 1; ignoring ", value);
  return Choice::kUnset;
}

uint64_t readKilobytes(const char* name, uint64_t otherwise) {
  const char* value = variable(name);
  if (value == nullptr) return otherwise;
  uint64_t number = 0;
  for (const char* digit = value; *digit != '\0'; digit++) {
    if (*digit < '0' || *digit > '9' || digit - value == 12) {
      say(name, " must be a number of up to 12 digits; ignoring ", value);
      return otherwise;
    }
    number = number * 10 + (*digit - '0');
  }
  return number;
}

uint64_t readTraceBytes() {
  if (readChoice("PATHPROF_TRACE") != Choice::kOn) return 0;
  const uint64_t kilobytes = readKilobytes("PATHPROF_TRACE_KB", kDefaultTraceKb);
  if (kilobytes != 0 && kilobytes <= kLargestTraceKb) return kilobytes * 1024;
  say("PATHPROF_TRACE_KB must be from 1 to 1048576; ignoring ", variable("PATHPROF_TRACE_KB"));
  return kDefaultTraceKb * 1024;
}

// Reads a number such as 12 or 0.25 as millionths, and returns what follows it, or null.
const char* readDecimal(const char* at, uint64_t& millionths) {
  constexpr unsigned kMostDigits = 9;
  const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
  unsigned digits = 0;
  for (millionths = 0; is_digit(*at); at++) {
    if (++digits > kMostDigits) return nullptr;
    millionths = millionths * 10 + (*at - '0') * kMillion;
  }
  if (*at == '.') {
    for (uint64_t worth = kMillion / 10; is_digit(*++at); worth /= 10, digits++) {
      millionths += (*at - '0') * worth;
    }
  }
  return digits != 0 ? at : nullptr;
}

uint64_t readInterval() {
  static constexpr struct {
    char name[3];
    uint32_t ms;
  } kUnits[] = {{"", 1000}, {"ms", 1}, {"s", 1000}, {"m", 60 * 1000}, {"h", 3600 * 1000}};
  constexpr uint64_t kShortestNs = 10 * kMillion, kLongestNs = kMillion * 1000 * 3600 * 24;
  const char* value = variable("PATHPROF_EVERY");
  if (value == nullptr) return 0;
  uint64_t amount = 0;
  const char* unit = readDecimal(value, amount);
  for (const auto& [name, ms] : kUnits) {
    if (unit == nullptr || !equal(unit, name) || amount > kLongestNs / ms) continue;
    if (amount == 0 || amount * ms >= kShortestNs) return amount * ms;
  }
  say("PATHPROF_EVERY must be a time from 10ms to 24h, such as 60s or 5m; ignoring ", value);
  return 0;
}

uint32_t readRate() {
  const char* value = variable("PATHPROF_RATE");
  if (value == nullptr) return kRateUnset;
  uint64_t share = 0;
  const char* rest = readDecimal(value, share);
  if (rest != nullptr && *rest == '%') share /= 100, rest++;
  if (rest != nullptr && *rest == '\0' && share <= kMillion) return share;
  say("PATHPROF_RATE must be a share from 0 to 1, such as 0.02 or 2%; ignoring ", value);
  return kRateUnset;
}

}  // namespace

const char* variable(const char* name) {
  if (settings.secure || __environ == nullptr) return nullptr;
  for (char** entry = __environ; *entry != nullptr; entry++) {
    const char* rest = after(*entry, name);
    if (rest != nullptr && rest[0] == '=') return rest[1] == '\0' ? nullptr : rest + 1;
  }
  return nullptr;
}

void readFirstSettings() {
  settings.secure = libc.getauxval(AT_SECURE) != 0;
  settings.seccomp = readChoice("PATHPROF_SECCOMP");
}

void readSettings() {
  settings.live = readChoice("PATHPROF_LIVE") == Choice::kOn;
  settings.signals = readChoice("PATHPROF_SIGNALS");
  settings.tree_bytes = readKilobytes("PATHPROF_TREE_KB", kDefaultTreeKb) * 1024;
  settings.trace_bytes = readTraceBytes();
  settings.clock = variable("PATHPROF_CLOCK");
  settings.every_ns = readInterval();
  settings.rate_ppm = readRate();
  settings.has_file = variable("PATHPROF_FILE") != nullptr;
}

}  // namespace pathprof::rt
