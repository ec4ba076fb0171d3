#include "runtime/system/settings.h"

#include <elf.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "runtime/system/libc.h"
#include "runtime/system/message.h"
#include "runtime/system/system.h"

namespace pathprof::rt {

Settings settings;

namespace {

constexpr uint64_t kDefaultTreeKb = uint64_t{32} * 1024;
constexpr uint64_t kDefaultTraceKb = uint64_t{4} * 1024;
constexpr uint64_t kLargestTraceKb = uint64_t{1024} * 1024;

// The profile's path with all but %p expanded, as a child of fork has another pid. A null stands
// for each %p.
Path* current_pattern;
Path* buffers;  // One to expand into, and two that take turns as the pattern.

utsname machine;

// Returns null for a variable that is unset or empty.
const char* variable(const char* name) {
  if (settings.secure || __environ == nullptr) return nullptr;
  for (char** entry = __environ; *entry != nullptr; entry++) {
    const char* rest = after(*entry, name);
    if (rest != nullptr && rest[0] == '=') return rest[1] == '\0' ? nullptr : rest + 1;
  }
  return nullptr;
}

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

// Expands the "VAR}" of a %q{VAR}, and returns what follows it.
const char* expandVariable(const char* at, Path& path) {
  Text<128> name;
  while (*at != '\0' && *at != '}') name << *at++;
  if (const char* value = variable(name.string())) {
    path << value;
  } else {
    say("PATHPROF_FILE names the variable ", name.string(), ", which is not set");
  }
  return *at == '}' ? at + 1 : at;
}

void expand(const char* at, Path& path) {
  while (*at != '\0') {
    if (const char* rest = after(at, "%q{")) {
      at = expandVariable(rest, path);
    } else if (after(at, "%p") != nullptr) {
      path << '\0', at += 2;
    } else if (after(at, "%h") != nullptr) {
      path << hostName(), at += 2;
    } else if (after(at, "%%") != nullptr) {
      path << '%', at += 2;
    } else {
      path << *at++;
    }
  }
}

// compiler-rt has %t too. Its %m, %4m, %b and %c keep builds apart and choose how to write, for
// which a file of runs has no need.
void expandAsClang(const char* at, Path& path) {
  for (; *at != '\0'; at++) {
    const char* letter = at + 1;
    while (*at == '%' && *letter >= '0' && *letter <= '9') letter++;
    if (*at != '%' || *letter == '\0') {
      path << *at;
      continue;
    }
    if (*letter == 'p') path << '\0';
    if (*letter == 'h') path << hostName();
    if (*letter == 't') path << (variable("TMPDIR") != nullptr ? variable("TMPDIR") : "/tmp");
    if (*letter == 'm' || *letter == 'b') path << '0';
    if (*letter == '%') path << '%';
    at = letter;
  }
}

void setPath(const char* name, void (*expand_name)(const char*, Path&)) {
  if (buffers == nullptr) buffers = reinterpret_cast<Path*>(mapMemory(3 * sizeof(Path)));
  if (buffers == nullptr) return;
  Path& given = buffers[0];
  Path& whole = buffers[current_pattern == &buffers[1] ? 2 : 1];
  given.clear(), whole.clear();
  expand_name(name != nullptr ? name : "default.profpb", given);

  char folder[sizeof(Path) / 2];
  if (given.string()[0] != '/' && sys(SYS_getcwd, folder, sizeof folder) >= 0)
    whole << folder << '/';
  for (size_t i = 0; i < given.size(); i++) whole << given.string()[i];
  if (given.cut()) whole.markCut();
  store(current_pattern, &whole);
}

}  // namespace

void readFirstSettings() {
  settings.secure = libc.getauxval(AT_SECURE) != 0;
  settings.seccomp = readChoice("PATHPROF_SECCOMP");
}

void readSettings() {
  if (sys(SYS_uname, &machine) == -kForbidden) {
    const size_t size =
        readFile("/proc/sys/kernel/hostname", machine.nodename, sizeof machine.nodename);
    if (size != 0) machine.nodename[size - 1] = '\0';
  }
  settings.live = readChoice("PATHPROF_LIVE") == Choice::kOn;
  settings.signals = readChoice("PATHPROF_SIGNALS");
  settings.tree_bytes = readKilobytes("PATHPROF_TREE_KB", kDefaultTreeKb) * 1024;
  settings.trace_bytes = readTraceBytes();
  settings.clock = variable("PATHPROF_CLOCK");
  const char* file = variable("PATHPROF_FILE");
  settings.has_file = file != nullptr;
  setPath(file, expand);
}

void setProfileName(const char* name) {
  setPath(name != nullptr && *name != '\0' ? name : nullptr, expandAsClang);
}

const char* hostName() { return machine.nodename; }

void profilePath(uint32_t pid, Path& path) {
  path.clear();
  Path* const pattern = load(current_pattern);
  if (pattern == nullptr) return;
  const char* letters = pattern->string();
  for (size_t i = 0; i < pattern->size(); i++) {
    letters[i] == '\0' ? path.number(pid) : path << letters[i];
  }
  if (pattern->cut()) path.markCut();
}

}  // namespace pathprof::rt
