// Two builds must be compared function by function, but a symbol does not identify one: static
// functions share names, builds are made in different folders, and parameters change. So functions
// are paired in rounds, each of which looks at less than the one before.
//
// If both builds have a static `init` in net/util.c and another in db/util.c, under /old and /new,
// neither the symbol nor the whole path pairs them. The round that looks at the last two parts of
// the path does. A round pairs only functions that it can tell from all others that are left,
// except that several of one file, as #ifdef can make them, are paired in the order of their lines.
#include "tools/compare/function_match.h"

#include <algorithm>
#include <filesystem>
#include <functional>
#include <numeric>
#include <string>

#include <absl/container/flat_hash_map.h>

#include "proto/module.pb.h"
#include "tools/model/names.h"

namespace pathprof {
namespace {

using KeyOf = std::function<std::string(const Profile&, const Function&)>;

// The file that defines it or, without lines, its unit's source.
std::string definingPath(const Profile& profile, const Function& function) {
  if (function.definition.known()) return profile.files[function.definition.file].path;
  if (function.unit == kNone) return "";
  const proto::Description& unit = *profile.units[function.unit].description;
  return (std::filesystem::path(unit.directory()) / unit.source()).lexically_normal();
}

// The symbol, and the last `parts` parts of that path.
KeyOf symbolAndPath(int parts) {
  return [parts](const Profile& profile, const Function& function) {
    const std::string path = definingPath(profile, function);
    size_t start = path.size();
    for (int i = 0; i < parts && start != 0 && start != std::string::npos; ++i) {
      start = path.rfind('/', start - 1);
    }
    return function.symbol + '\0' + path.substr(start < path.size() ? start + 1 : 0);
  };
}

// Without lines, the order is that of a symbol that only their units define.
std::pair<uint32_t, std::string_view> orderInFile(const Profile& profile,
                                                  const Function& function) {
  if (function.definition.known() || function.unit == kNone) return {function.definition.line, ""};
  for (const proto::Function& each : profile.units[function.unit].description->functions()) {
    if (!each.local() && !each.replicated() && each.origin() == 0) return {0, each.symbol()};
  }
  return {};
}

// Sorts them, if they are of one file and one symbol.
bool orderTwins(const Profile& profile, std::vector<FunctionId>& ids) {
  const Function& first = profile.functions[ids[0]];
  const std::string path = definingPath(profile, first);
  for (const FunctionId id : ids) {
    const Function& function = profile.functions[id];
    if (function.symbol != first.symbol || definingPath(profile, function) != path) return false;
  }
  std::ranges::sort(ids, {}, [&](FunctionId id) {
    return std::pair(orderInFile(profile, profile.functions[id]), id);
  });
  return true;
}

class Matcher {
 public:
  Matcher(const Profile& before, const Profile& after) : before_(before), after_(after) {
    left_before_.resize(before.functions.size());
    left_after_.resize(after.functions.size());
    std::iota(left_before_.begin(), left_before_.end(), 0);
    std::iota(left_after_.begin(), left_after_.end(), 0);
  }

  void round(const KeyOf& key_of) {
    if (left_before_.empty() || left_after_.empty()) return;
    absl::flat_hash_map<std::string, std::pair<std::vector<FunctionId>, std::vector<FunctionId>>>
        groups;
    for (const FunctionId id : std::exchange(left_before_, {})) {
      groups[key_of(before_, before_.functions[id])].first.push_back(id);
    }
    for (const FunctionId id : std::exchange(left_after_, {})) {
      groups[key_of(after_, after_.functions[id])].second.push_back(id);
    }
    for (auto& [key, group] : groups) {
      auto& [older, newer] = group;
      if (older.size() == newer.size() &&
          (older.size() == 1 || (orderTwins(before_, older) && orderTwins(after_, newer)))) {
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
  const KeyOf symbol = [](const Profile&, const Function& function) { return function.symbol; };
  matcher.round(symbol);
  for (const int parts : {kWholePath, 8, 4, 3, 2, 1}) matcher.round(symbolAndPath(parts));
  matcher.round(symbol);
  matcher.round(
      [](const Profile&, const Function& function) { return shortName(function.symbol); });
  return std::move(matcher).finish();
}

}  // namespace pathprof
