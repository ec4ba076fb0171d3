// The class and the namespace of each function.
#pragma once

#include <string>
#include <vector>

#include "tools/model/profile.h"

namespace pathprof {

class Scopes {
 public:
  explicit Scopes(const Profile& profile);

  // Each is empty if there is none. A template's instances are one class, and a lambda is in the
  // scopes of the function that holds it.
  std::string classOf(FunctionId id) const;
  std::string namespaceOf(FunctionId id) const;

 private:
  std::vector<std::vector<std::string>> scopes_;  // By function: "a", "a::b", "a::b::C".
  std::vector<size_t> namespaces_;                // How many of those are namespaces.
};

}  // namespace pathprof
