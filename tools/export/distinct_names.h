// Viewers know a function by its name, and would sum two that share one: static functions, or the
// several destructors that C++ compiles from one.
#pragma once

#include <string>
#include <vector>

#include "tools/model/profile.h"

namespace pathprof {

// The names of the functions in the call tree. Those that share one get what tells them apart:
// "File::~File() [deleting]", "init [io.c:12]" or, failing that, "init [2]".
class DistinctNames {
 public:
  explicit DistinctNames(const Profile& profile);

  // `function` may be kNone, as the root's is.
  const std::string& of(FunctionId function) const {
    return function == kNone ? outside_ : names_[function];
  }

 private:
  std::string outside_;
  std::vector<std::string> names_;
};

}  // namespace pathprof
