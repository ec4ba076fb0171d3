#include "tools/export/distinct_names.h"

#include <filesystem>

#include <absl/container/flat_hash_map.h>
#include <absl/strings/str_cat.h>

#include "proto/module.pb.h"
#include "tools/base/text.h"
#include "tools/model/names.h"

namespace pathprof {
namespace {

// Labels each of `functions` that shares its name, where `label` has something to say.
template <typename Label>
void labelNamesakes(const std::vector<FunctionId>& functions, std::vector<std::string>& names,
                    Label label) {
  absl::flat_hash_map<std::string, std::vector<FunctionId>> by_name;
  for (const FunctionId id : functions) by_name[names[id]].push_back(id);
  for (const auto& [name, namesakes] : by_name) {
    if (namesakes.size() == 1) continue;
    for (size_t rank = 0; rank < namesakes.size(); ++rank) {
      const std::string text = label(namesakes[rank], rank);
      if (!text.empty()) absl::StrAppend(&names[namesakes[rank]], " [", text, "]");
    }
  }
}

std::string shortPlace(const Profile& profile, const Function& function) {
  const auto base = [](const std::string& path) {
    return toUtf8(std::filesystem::path(path).filename().string());
  };
  const SourceLine at = function.definition;
  if (at.known()) return absl::StrCat(base(profile.files[at.file].path), ":", at.line);
  return function.unit != kNone ? base(profile.units[function.unit].description->source()) : "";
}

}  // namespace

DistinctNames::DistinctNames(const Profile& profile)
    : outside_(profile.name(kNone)), names_(profile.functions.size()) {
  std::vector<FunctionId> shown;
  for (const Node& node : profile.tree.nodes) {
    if (node.function != kNone) shown.push_back(node.function);
  }
  std::ranges::sort(shown);
  shown.erase(std::ranges::unique(shown).begin(), shown.end());
  for (const FunctionId id : shown) names_[id] = profile.name(id);

  labelNamesakes(shown, names_, [&](FunctionId id, size_t) {
    return std::string(structorVariant(profile.functions[id].symbol));
  });
  labelNamesakes(shown, names_,
                 [&](FunctionId id, size_t) { return shortPlace(profile, profile.functions[id]); });
  labelNamesakes(shown, names_, [](FunctionId, size_t rank) { return absl::StrCat(rank + 1); });
}

}  // namespace pathprof
