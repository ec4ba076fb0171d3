// How often each source line ran, from the counts of a graph's blocks.
#pragma once

#include <cstdint>
#include <vector>

#include "tools/model/profile.h"

namespace pathprof {

struct LineCount {
  SourceLine at;
  FunctionId function = kNone;  // Whose source it is.
  Count count = {};
};

class LineCounter {
 public:
  explicit LineCounter(const Profile& profile);

  // A line is listed once for each copy that inlining made of it.
  std::vector<LineCount> countLines(const Variant& variant) const;

  // Whether the code at a location of the variant's unit is the compiler's own, which has no line
  // of its own to be on.
  bool isBorrowed(const Variant& variant, uint32_t location) const;

 private:
  enum class Borrowed : uint8_t { kNoLine, kFirstLine, kEveryLine };

  const Profile& profile_;
  std::vector<Borrowed> borrowed_;  // By function.
};

}  // namespace pathprof
