// Matches the names of functions against what people write for them.
#pragma once

#include "runtime/base/text.h"

namespace pathprof::rt {

// `*` is any letters, and `?` is any one. After a mismatch only the latest `*` has to take more, so
// the time is at most the product of the two lengths.
inline bool matchesWhole(const char* glob, const char* text) {
  const char *after_star = nullptr, *retry = nullptr;
  while (*text != '\0') {
    if (*glob == '*') {
      after_star = ++glob, retry = text;
    } else if (*glob == *text || *glob == '?') {
      glob++, text++;
    } else if (after_star != nullptr) {
      glob = after_star, text = ++retry;
    } else {
      return false;
    }
  }
  while (*glob == '*') glob++;
  return *glob == '\0';
}

// As in C++, outer scopes can be left out, unless the glob begins with "::".
inline bool matchesName(const char* glob, const char* name) {
  if (const char* whole = after(glob, "::")) return matchesWhole(whole, name);
  if (matchesWhole(glob, name)) return true;
  for (; *name != '\0'; name++) {
    const char* inner = after(name, "::");
    if (inner != nullptr && matchesWhole(glob, inner)) return true;
  }
  return false;
}

}  // namespace pathprof::rt
