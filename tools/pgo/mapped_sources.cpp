#include "tools/pgo/mapped_sources.h"

#include <algorithm>
#include <filesystem>
#include <map>

#include <absl/strings/str_cat.h>

#include "proto/module.pb.h"
#include "tools/base/text.h"

namespace pathprof {
namespace {

bool hasMappedNames(const proto::Description& unit) {
  return unit.source_is_mapped() && !unit.files().empty() &&
         std::ranges::any_of(unit.functions(), [&](const proto::Function& function) {
           return function.pgo().name().starts_with(unit.source() + ';');
         });
}

}  // namespace

StaticNaming undoPrefixMaps(const Profile& profile, const StaticNaming& asked,
                            std::vector<std::string>& warnings) {
  if (asked.basenames || !asked.prefixes.empty()) return asked;
  std::map<std::string, std::string> typed_paths;
  for (const Unit& unit : profile.units) {
    if (!hasMappedNames(*unit.description)) continue;
    const std::string& source = unit.description->source();
    const absl::StatusOr<SourceText> found = loadSource(profile.files[unit.files[0]], {});
    std::error_code ignored;
    const std::string typed =
        found.ok() ? std::filesystem::absolute(found->path, ignored).lexically_normal() : "";
    if (!found.ok() || found->changed ||
        typed_paths.try_emplace(source, typed).first->second != typed) {
      warnings.push_back(
          absl::StrCat("The build mapped the folder of ", printable(source),
                       " away, and it is not found from here. So static functions are named by "
                       "their files' base names, and the "
                       "release build needs -mllvm -static-func-full-module-prefix=false. To keep "
                       "their paths, give --static-prefix."));
      return {.basenames = true, .prefixes = {}};
    }
  }
  StaticNaming naming;
  for (const auto& [source, typed] : typed_paths) naming.prefixes.push_back({source, typed});
  return naming;
}

}  // namespace pathprof
