// Two builds must be compared function by function, but a symbol does not identify one: static
// functions share names, builds are made in different folders, and parameters change. So functions
// are paired in rounds, each of which looks at less than the one before.
//
// If both builds have a static `init` in net/util.c and another in db/util.c, under /old and /new,
// neither the symbol nor the whole path pairs them. The round that looks at the last two parts of
// the path does. A round pairs only functions that it can tell from all others that are left,
// except that those with one symbol and one whole path are paired in order.
#include "tools/compare/function_match.h"

#include <functional>
#include <numeric>
#include <string>

#include <absl/container/flat_hash_map.h>

#include "proto/module.pb.h"
#include "tools/model/names.h"

namespace pathprof {
namespace {

using KeyOf = std::function<std::string(const Profile&, const Function&)>;

// The symbol, and the last `parts` parts of the path of the unit that defines it.
KeyOf symbolAndPath(int parts) {
  return [parts](const Profile& profile, const Function& function) {
    if (function.unit == kNone) return function.symbol;
    const proto::Description& unit = *profile.units[function.unit].description;
    const std::string path =
        unit.source().starts_with('/') ? unit.source() : unit.directory() + '/' + unit.source();
    size_t start = path.size();
    for (int i = 0; i < parts && start != 0 && start != std::string::npos; ++i) {
      start = path.rfind('/', start - 1);
    }
    return function.symbol + '\0' + path.substr(start == std::string::npos ? 0 : start);
  };
}

class Matcher {
 public:
  Matcher(const Profile& before, const Profile& after) : before_(before), after_(after) {
    left_before_.resize(before.functions.size());
    left_after_.resize(after.functions.size());
    std::iota(left_before_.begin(), left_before_.end(), 0);
    std::iota(left_after_.begin(), left_after_.end(), 0);
  }

  // With `ties`, functions that share a key are paired in order if both sides have as many.
  void round(const KeyOf& key_of, bool ties = false) {
    if (left_before_.empty() || left_after_.empty()) return;
    absl::flat_hash_map<std::string, std::pair<std::vector<FunctionId>, std::vector<FunctionId>>>
        groups;
    for (const FunctionId id : std::exchange(left_before_, {})) {
      groups[key_of(before_, before_.functions[id])].first.push_back(id);
    }
    for (const FunctionId id : std::exchange(left_after_, {})) {
      groups[key_of(after_, after_.functions[id])].second.push_back(id);
    }
    for (const auto& [key, group] : groups) {
      const auto& [older, newer] = group;
      if (older.size() == newer.size() && (ties || older.size() == 1)) {
        for (size_t i = 0; i < older.size(); ++i) pairs_.emplace_back(older[i], newer[i]);
      } else {
        left_before_.insert(left_before_.end(), older.begin(), older.end());
        left_after_.insert(left_after_.end(), newer.begin(), newer.end());
      }
    }
  }

  std::vector<std::pair<FunctionId, FunctionId>> finish() && {
    for (const FunctionId id : left_before_) pairs_.emplace_back(id, kNone);
    for (const FunctionId id : left_after_) pairs_.emplace_back(kNone, id);
    return std::move(pairs_);
  }

 private:
  const Profile& before_;
  const Profile& after_;
  std::vector<FunctionId> left_before_;
  std::vector<FunctionId> left_after_;
  std::vector<std::pair<FunctionId, FunctionId>> pairs_;
};

}  // namespace

std::vector<std::pair<FunctionId, FunctionId>> matchFunctions(const Profile& before,
                                                              const Profile& after) {
  constexpr int kWholePath = 4096;
  Matcher matcher(before, after);
  matcher.round([](const Profile&, const Function& function) { return function.symbol; });
  matcher.round(symbolAndPath(kWholePath), /*ties=*/true);
  for (const int parts : {8, 4, 3, 2, 1, 0}) matcher.round(symbolAndPath(parts));
  matcher.round(
      [](const Profile&, const Function& function) { return shortName(function.symbol); });
  return std::move(matcher).finish();
}

}  // namespace pathprof
