#include "tools/cmd/show/choose_code.h"

#include <algorithm>
#include <filesystem>

#include <absl/strings/str_cat.h>

#include "tools/base/text.h"
#include "tools/shape/patterns.h"

namespace pathprof {
namespace {

absl::Status chooseFunctions(const Profile& profile, const std::string& pattern, ViewOptions& view,
                             std::vector<std::string>& warnings) {
  const NamePattern compiled(pattern, NamePattern::Sees::kSignatures);
  ShownNames names(profile);
  bool has_row = false;
  for (FunctionId id = 0; id < profile.functions.size(); ++id) {
    view.matches.push_back(compiled.matches(profile, names, id));
    has_row |= view.matches[id] && profile.functions[id].presence != Function::Presence::kJoined;
  }
  if (std::ranges::count(view.matches, true) == 0) {
    return absl::NotFoundError(
        absl::StrCat("no function matches --function=", pattern, "; --flat lists them"));
  }
  if (!has_row &&
      (view.isOverview() || view.flat || view.tree || view.bottom_up || view.callgraph)) {
    warnings.push_back(absl::StrCat(
        "--function=", pattern,
        " matches only functions that are folded, hidden or grouped. To see those in system "
        "headers, add --system=show"));
  }
  return absl::OkStatus();
}

// A file is named by the end of its path, or by where it is now.
absl::Status chooseFiles(const Profile& profile, const std::string& typed, ViewOptions& view) {
  namespace fs = std::filesystem;
  const std::string ending = "/" + toUtf8(fs::path(typed).lexically_normal().string());
  for (const SourceFile& file : profile.files) {
    std::error_code ignored;
    view.files.push_back(("/" + file.path).ends_with(ending) ||
                         fs::equivalent(presentPath(file, view.source_map), typed, ignored));
  }
  if (std::ranges::count(view.files, true) > 0) return absl::OkStatus();
  return absl::NotFoundError(absl::StrCat("no source file of the profile's is or ends in ", typed,
                                          "; --flat --group-by=file lists those that ran"));
}

}  // namespace

absl::Status chooseCode(const Profile& profile, const ShowRequest& request, ViewOptions& view,
                        std::vector<std::string>& warnings) {
  absl::Status status;
  if (request.function) status.Update(chooseFunctions(profile, *request.function, view, warnings));
  if (request.file) status.Update(chooseFiles(profile, *request.file, view));
  return status;
}

}  // namespace pathprof
