#include "tools/shape/groups.h"

#include <filesystem>
#include <numeric>
#include <utility>

#include <absl/container/flat_hash_map.h>

#include "tools/model/shown_names.h"
#include "tools/shape/scopes.h"
#include "tools/shape/system_frames.h"

namespace pathprof {
namespace {

std::string bracketed(const std::string& library) {
  return "[" + (library.empty() ? "library" : library) + "]";
}

// The folder that the user's sources share, which says nothing of any one of them.
std::filesystem::path commonFolder(const Profile& profile) {
  std::optional<std::filesystem::path> common;
  for (const SourceFile& file : profile.files) {
    if (file.is_system || !file.path.starts_with('/')) continue;
    const std::filesystem::path folder = std::filesystem::path(file.path).parent_path();
    if (!common) common = folder;
    while (*folder.lexically_relative(*common).begin() == "..") common = common->parent_path();
  }
  return common.value_or("/");
}

class GroupNamer {
 public:
  GroupNamer(const Profile& profile, Grouping by, SystemCode system)
      : profile_(profile), by_(by), system_(system) {
    if (by == Grouping::kClass || by == Grouping::kNamespace) scopes_.emplace(profile);
    // The last part is kept, so that the sources in that very folder have a name to go by.
    if (by == Grouping::kFolder) base_ = commonFolder(profile).parent_path();
    if (by == Grouping::kFile) base_ = commonFolder(profile);
  }

  std::string nameOf(FunctionId id) const {
    const Function& function = profile_.functions[id];
    if (scopes_) {
      const std::string scope =
          by_ == Grouping::kClass ? scopes_->classOf(id) : scopes_->namespaceOf(id);
      if (!scope.empty()) return scope;
    }
    const bool is_folded = function.kind == Function::Kind::kSystem ||
                           (function.folded_as != kNone && system_ != SystemCode::kShown);
    if (scopes_ ? function.symbol == kSystemHeaders : is_folded) return kSystemHeaders;
    if (function.kind == Function::Kind::kLibrary && by_ != Grouping::kLibrary) {
      return bracketed(function.library);
    }
    if (scopes_) return by_ == Grouping::kClass ? "[no class]" : "[global namespace]";
    if (by_ == Grouping::kLibrary) {
      if (!function.library.empty()) return function.library;
      return function.kind == Function::Kind::kLibrary ? "[library]" : "[profiled code]";
    }
    std::filesystem::path path = ShownNames::entryOf(profile_, id).file;
    if (by_ == Grouping::kFolder) path = path.has_parent_path() ? path.parent_path() : ".";
    const std::filesystem::path relative = path.lexically_relative(base_);
    const bool is_beneath = base_ != "/" && !relative.empty() && *relative.begin() != "..";
    return path.empty() ? "[unknown file]" : (is_beneath ? relative : path).string();
  }

 private:
  const Profile& profile_;
  Grouping by_;
  SystemCode system_;
  std::optional<Scopes> scopes_;
  std::filesystem::path base_;
};

}  // namespace

std::vector<std::string> groupNames(const Profile& profile, Grouping by, SystemCode system) {
  const GroupNamer namer(profile, by, system);
  std::vector<std::string> names(profile.functions.size());
  for (FunctionId id = 0; id < names.size(); ++id) {
    using enum Function::Kind;
    const Function::Kind kind = profile.functions[id].kind;
    if (kind == kProfiled || kind == kLibrary || kind == kSystem) names[id] = namer.nameOf(id);
  }
  return names;
}

std::vector<FunctionId> addGroups(Profile& profile, Grouping by) {
  const std::vector<std::string> names = groupNames(profile, by);
  std::vector<FunctionId> shown_as(names.size());
  std::iota(shown_as.begin(), shown_as.end(), 0);
  absl::flat_hash_map<std::string_view, FunctionId> groups;
  for (FunctionId id = 0; id < names.size(); ++id) {
    if (names[id].empty()) continue;
    const auto [entry, is_new] = groups.try_emplace(names[id], profile.functions.size());
    if (is_new) {
      Function& added = profile.functions.emplace_back();
      added.symbol = names[id];
      added.kind = Function::Kind::kGroup;
      added.presence = Function::Presence::kJoined;
    }
    shown_as[id] = entry->second;
    Function& member = profile.functions[id];
    Function& group = profile.functions[entry->second];
    const auto presence = std::exchange(member.presence, Function::Presence::kJoined);
    // The system's functions are counted through their stand-ins.
    if (member.folded_as == kNone) group.members.push_back(id);
    group.members.insert(group.members.end(), member.members.begin(), member.members.end());
    member.members.clear();
    if (presence != Function::Presence::kShown) continue;
    group.presence = Function::Presence::kShown;
    // A small inlined function has no count anywhere, and would make every sum a lower bound.
    if (!member.calls.known()) continue;
    if (!group.calls.known()) group.calls = {};
    group.calls += member.calls;
  }
  return shown_as;
}

}  // namespace pathprof
