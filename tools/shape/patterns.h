// The patterns by which users choose functions and threads: RE2's regular expressions, made so that
// a name which is copied from a report finds its function.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "tools/model/profile.h"
#include "tools/model/shown_names.h"

namespace re2 {
class RE2;
}

namespace pathprof {

// Why it can be no pattern for functions, or nothing.
std::string patternProblem(const std::string& pattern);

class NamePattern {
 public:
  enum class Sees : uint8_t {
    // A pattern with no bracket in it is tried on names without their arguments. Otherwise "alloc"
    // would match every function that takes a std::vector.
    kWhatIsShown,
    kSignatures,  // It is always tried on whole names too.
  };

  NamePattern(std::string pattern, Sees sees);
  ~NamePattern();

  bool matches(const Profile& profile, ShownNames& names, FunctionId id) const;

 private:
  bool isFoundIn(const std::string& name) const;

  std::string pattern_;
  std::unique_ptr<re2::RE2> regex_;
  bool has_brackets_;
  bool sees_signatures_;
};

// Whether its name has a match, or the pattern is its id.
bool matchesThread(const std::string& pattern, const ThreadProfile& thread);

}  // namespace pathprof
