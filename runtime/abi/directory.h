// A unit's directory: the names by which PATHPROF_CLOCK finds its frames.
//
// The description has the same facts, but the runtime can neither unpack that nor demangle. The
// directory is read only if the variable is set, so it is made to be small. Each number is a
// varint, and each list comes after its length. It has one entry for each name, in byte order:
//
//   entry   how many letters the name shares with the one before, the rest of them and a null;
//           its NameFlags; a list of groups
//   group   the function; 1 + the function whose graph holds its code; 1 + that graph's table of
//           paths; a list of the graph's CounterSpans; a list of frames. 0 is no graph, or no table
//   frame   its body and its slot
#pragma once

#include <stddef.h>
#include <stdint.h>

namespace pathprof::abi {

// Of the functions that have one name.
enum NameFlags : uint32_t {
  kHasFrames = 1,
  kHasFramelessCopies = 2,
  kIsSkipped = 4,
  kIsCoroutine = 8,
};

struct CounterSpan {
  uint32_t first;
  uint32_t count;
};

inline constexpr size_t kLongestName = 500;

namespace bare_name {

inline bool skip(const char*& at, const char* text) {
  size_t size = 0;
  for (; text[size] != '\0'; size++) {
    if (at[size] != text[size]) return false;
  }
  at += size;
  return true;
}

// Returns what follows the brackets that open at `at`. Within round ones, `<` and `>` may compare.
inline const char* pastBrackets(const char* at) {
  unsigned round = 0, angle = 0;
  do {
    if (*at == '(' || *at == '[') round++;
    if ((*at == ')' || *at == ']') && round > 0) round--;
    if (round == 0 && *at == '<') angle++;
    if (round == 0 && *at == '>' && angle > 0) angle--;
  } while (*++at != '\0' && round + angle != 0);
  return at;
}

// Returns what follows the brackets in an operator's name, or `at` if none begins there.
inline const char* pastOperator(const char* at) {
  const char* rest = at;
  if (!skip(rest, "operator")) return at;
  if (!skip(rest, " new")) skip(rest, " delete");
  if (skip(rest, "()") || skip(rest, "[]") || skip(rest, "<=>")) return rest;
  // Of "operator<<int>", only the first `<` is the operator's.
  const bool is_template = rest[0] == '<' && rest[1] == '<' && (rest[2] | ' ') >= 'a';
  if (skip(rest, "<") && !is_template) skip(rest, "<");
  return rest;
}

}  // namespace bare_name

// Calls `put` with each letter of a C++ name as people write it, so that
// "db::(anonymous namespace)::Table<int>::get(Key) const" gives "db::Table::get".
template <typename Put>
void eachLetterOfBareName(const char* at, Put put) {
  using bare_name::skip;
  while (*at != '\0') {
    for (const char* end = bare_name::pastOperator(at); at != end;) put(*at++);
    if (skip(at, "(anonymous namespace)::")) continue;
    if (*at == '(' || *at == '<' || (*at == '[' && at[1] == 'a' && at[2] == 'b' && at[3] == 'i')) {
      at = bare_name::pastBrackets(at);
      while (skip(at, " const") || skip(at, " volatile") || skip(at, " &&") || skip(at, " &")) {
      }
    } else if (*at != '\0') {
      put(*at++);
    }
  }
}

}  // namespace pathprof::abi
