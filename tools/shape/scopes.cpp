// A mangled name does not say whether a scope is a class or a namespace. So a scope is taken for a
// class if it is a template, or some function in it is a constructor, a destructor or const.
// Failing that, it is one if it has a capital letter first and no other scope in it. All within a
// class are classes.
#include "tools/shape/scopes.h"

#include <algorithm>

#include <absl/container/flat_hash_set.h>
#include <absl/strings/ascii.h>

#include "tools/model/name_outline.h"
#include "tools/model/names.h"

namespace pathprof {

Scopes::Scopes(const Profile& profile) : scopes_(profile.functions.size()) {
  absl::flat_hash_set<std::string> classes;
  absl::flat_hash_set<std::string> capitalised;
  absl::flat_hash_set<std::string> outer;
  for (FunctionId id = 0; id < scopes_.size(); ++id) {
    const Function& function = profile.functions[id];
    const NameParts parts = nameParts(function.symbol);
    if (!parts.is_demangled && !function.isStandIn()) continue;
    // A thunk's name is "non-virtual thunk to" and another's.
    constexpr std::string_view kThunk = "thunk to ";
    const size_t thunk = parts.name.find(kThunk);
    const std::string name =
        parts.name.substr(thunk == std::string::npos ? 0 : thunk + kThunk.size());
    std::vector<std::string>& own = scopes_[id];
    for (const NameOutline::Scope& scope : NameOutline(name).scopes()) {
      if (!own.empty()) outer.insert(own.back());
      own.push_back(own.empty() ? scope.name : own.back() + "::" + scope.name);
      if (scope.is_template) classes.insert(own.back());
      if (absl::ascii_isupper(scope.name.c_str()[0])) capitalised.insert(own.back());
    }
    const bool is_local = function.symbol.starts_with("_ZZ");
    if (parts.is_method && !is_local && !own.empty()) classes.insert(own.back());
  }
  for (const std::vector<std::string>& own : scopes_) {
    const auto first_class = std::ranges::find_if(own, [&](const std::string& scope) {
      return classes.contains(scope) || (capitalised.contains(scope) && !outer.contains(scope));
    });
    namespaces_.push_back(first_class - own.begin());
  }
}

std::string Scopes::classOf(FunctionId id) const {
  return namespaces_[id] < scopes_[id].size() ? scopes_[id].back() : "";
}

std::string Scopes::namespaceOf(FunctionId id) const {
  return namespaces_[id] > 0 ? scopes_[id][namespaces_[id] - 1] : "";
}

}  // namespace pathprof
