#include "runtime/system/profile_path.h"

#include <sys/utsname.h>

#include "runtime/base/calendar.h"
#include "runtime/system/clock.h"
#include "runtime/system/message.h"
#include "runtime/system/settings.h"
#include "runtime/system/system.h"

namespace pathprof::rt {
namespace {

// The profile's path, less the fields that change: the time, and the pid in a child of fork. Each
// of those is kField and then its letter, and so is each brace of a %t{...}.
Path* current_pattern;
Path* buffers;  // One to expand into, and two that take turns as the pattern.
constexpr char kField = '\0';

utsname machine;

bool isAmong(char letter, const char* letters) {
  while (*letters != '\0' && *letters != letter) letters++;
  return *letters != '\0';
}

bool isTimeField(char letter) { return isAmong(letter, "YmdHMSFs"); }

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

// Expands the "FORMAT}" of a %t{FORMAT}, and returns what follows it.
const char* expandTime(const char* at, Path& path) {
  path << kField << '{';
  for (; *at != '}'; at++) {
    if (*at == '%' && isTimeField(at[1])) {
      path << kField, at++;
    } else if (*at == '%' && at[1] == '%') {
      at++;
    } else if (*at == '%') {
      const char field[] = {'%', at[1], '\0'};
      say("PATHPROF_FILE has ", field,
          " in a %t{...}, whose fields are %Y, %m, %d, %H, %M, %S, %F and %s; keeping it as it is");
    }
    path << *at;
  }
  path << kField << '}';
  return at + 1;
}

void expand(const char* at, Path& path) {
  bool has_stray_time = false;
  while (*at != '\0') {
    if (const char* rest = after(at, "%q{")) {
      at = expandVariable(rest, path);
    } else if (after(at, "%t{") != nullptr && isAmong('}', at)) {
      at = expandTime(at + 3, path);
    } else if (after(at, "%p") != nullptr) {
      path << kField << 'p', at += 2;
    } else if (after(at, "%h") != nullptr) {
      path << hostName(), at += 2;
    } else if (after(at, "%%") != nullptr) {
      path << '%', at += 2;
    } else {
      has_stray_time |= *at == '%' && (isTimeField(at[1]) || isAmong(at[1], "tT"));
      path << *at++;
    }
  }
  if (has_stray_time && settings.every_ns != 0) {
    say("in PATHPROF_FILE the time is written like %t{%Y%m%d-%H%M}; keeping the name as it is");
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
    if (*letter == 'p') path << kField << 'p';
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

bool hasField(char field) {
  Path* const pattern = load(current_pattern);
  for (size_t i = 0; pattern != nullptr && i + 1 < pattern->size(); i++) {
    if (pattern->string()[i] == kField && pattern->string()[i + 1] == field) return true;
  }
  return false;
}

void addTimeField(char field, uint64_t unix_seconds, Path& path) {
  const Date date = dateOf(unix_seconds);
  const auto two_digits = [&](unsigned value) { path.number(value / 10).number(value % 10); };
  if (field == 's') path.number(unix_seconds);
  if (field == 'Y' || field == 'F') path.number(date.year);
  if (field == 'F') path << '-', two_digits(date.month), path << '-';
  if (field == 'm') two_digits(date.month);
  if (field == 'd' || field == 'F') two_digits(date.day);
  if (field == 'H') two_digits(date.hour);
  if (field == 'M') two_digits(date.minute);
  if (field == 'S') two_digits(date.second);
}

void fillIn(uint32_t pid, uint64_t unix_ns, bool with_time, Path& path) {
  path.clear();
  Path* const pattern = load(current_pattern);
  if (pattern == nullptr) return;
  const char* letters = pattern->string();
  size_t time_start = 0;
  for (size_t i = 0; i < pattern->size(); i++) {
    const char field = letters[i] == kField ? letters[++i] : '\0';
    if (field == '\0') path << letters[i];
    if (field == 'p') path.number(pid);
    if (field == '{') time_start = path.size();
    if (field == '}' && !with_time) path.shortenTo(time_start), path << "live";
    if (isTimeField(field)) addTimeField(field, unix_ns / 1000000000, path);
  }
  if (pattern->cut()) path.markCut();
}

}  // namespace

void readProfileName() {
  if (sys(SYS_uname, &machine) == -kForbidden) {
    const size_t size =
        readFile("/proc/sys/kernel/hostname", machine.nodename, sizeof machine.nodename);
    if (size != 0) machine.nodename[size - 1] = '\0';
  }
  setPath(variable("PATHPROF_FILE"), expand);
}

void setProfileName(const char* name) {
  setPath(name != nullptr && *name != '\0' ? name : nullptr, expandAsClang);
}

bool profileNameHasPid() { return hasField('p'); }

bool profileNameHasTime() { return hasField('{'); }

const char* hostName() { return machine.nodename; }

void profilePath(uint32_t pid, Path& path, uint64_t unix_ns) {
  fillIn(pid, unix_ns != 0 ? unix_ns : unixTime(), /*with_time=*/true, path);
}

void timelessProfilePath(uint32_t pid, Path& path) { fillIn(pid, 0, /*with_time=*/false, path); }

}  // namespace pathprof::rt
