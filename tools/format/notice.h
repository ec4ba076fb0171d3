// What the reader tells the user beside a report.
#pragma once

#include <string>

namespace pathprof {

// Something that the user must be told. Its text is whole sentences, with no control characters.
struct Notice {
  enum class Kind {
    kUnknown,  // A packet, field or enum value that this release does not know.
    kDamage,   // Bytes that could not be read.
    kNote,     // The profiled process, or a merge, reported a problem.
    kAdvice,   // Nothing is wrong: runs were left out, or the file is worth compacting.
  };
  Kind kind = Kind::kAdvice;
  std::string text;
};

}  // namespace pathprof
