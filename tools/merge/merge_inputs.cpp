// Reads lists of inputs and searches folders.
#include "tools/merge/merge_inputs.h"

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <set>

#include <absl/strings/str_cat.h>

#include "tools/base/status.h"
#include "tools/base/text.h"
#include "tools/format/framing.h"
#include "tools/load/sources.h"
#include "tools/load/weighted_input.h"

namespace pathprof {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

bool isProfile(const fs::path& path) {
  const std::string name = path.filename();
  if (name.ends_with(".profpb") || name.ends_with(".profpb.gz")) return true;

  // Another merge writes its output to a hidden file and then renames it, so hidden files are not
  // searched.
  return !name.starts_with('.') && fileBeginsWith(path, kMagicPacket);
}

// A live file stands for its profile, which need not exist yet.
absl::StatusOr<std::set<fs::path>> findProfiles(const fs::path& folder) {
  std::set<fs::path> found;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    if (std::error_code ignored; !entry->is_regular_file(ignored)) continue;
    const std::string_view profile = profileOfLiveFile(entry->path().native());
    if (!profile.empty()) {
      found.emplace(profile);
    } else if (isProfile(entry->path())) {
      found.insert(entry->path());
    }
  }
  if (error) return absl::UnavailableError(absl::StrCat("cannot search it: ", error.message()));
  if (found.empty()) return absl::NotFoundError("this folder holds no profile");
  return found;
}

}  // namespace

absl::StatusOr<std::vector<Input>> readInputList(const std::string& path) {
  std::ifstream file;
  if (path != "-") file.open(path);
  std::istream& in = path == "-" ? std::cin : file;

  std::vector<Input> inputs;
  std::string line;
  for (int number = 1; std::getline(in, line); ++number) {
    const std::string place = absl::StrCat(printable(path), ":", number);
    if (number == 1 && line.starts_with(kByteOrderMark)) line.erase(0, kByteOrderMark.size());
    if (line.ends_with('\r')) line.pop_back();
    if (line.find('\0') != std::string::npos) {
      return absl::InvalidArgumentError(place + ": this is not a list of files, one a line");
    }
    if (line.find_first_not_of(" \t") == std::string::npos || line.starts_with('#')) continue;

    const size_t after_digits = line.find_first_not_of("0123456789");
    const bool weighted =
        after_digits > 0 && after_digits == line.find(',') && after_digits != std::string::npos;
    absl::StatusOr<Input> input = weighted ? parseWeightedInput(line) : Input{.path = line};
    if (!input.ok()) return within(place, input.status());
    inputs.push_back(*std::move(input));
  }
  if (in.eof()) return inputs;
  return absl::UnavailableError(
      absl::StrCat(printable(path), ": cannot read this list: ", std::strerror(errno)));
}

absl::StatusOr<std::vector<Input>> expandFolders(const std::vector<Input>& named,
                                                 const std::string& output) {
  std::vector<Input> inputs;
  std::vector<const Input*> folders;
  for (const Input& input : named) {
    if (std::error_code ignored; input.path != "-" && fs::is_directory(input.path, ignored)) {
      folders.push_back(&input);
    } else {
      inputs.push_back(input);
    }
  }
  if (folders.empty()) return inputs;

  std::set<std::string> taken;
  for (const Input& input : inputs) taken.insert(identityOf(input.path));
  const std::string output_identity = identityOf(output);
  for (const Input* folder : folders) {
    const absl::StatusOr<std::set<fs::path>> found = findProfiles(folder->path);
    if (!found.ok()) return within(printable(folder->path), found.status());
    for (const fs::path& path : *found) {
      const auto [identity, is_new] = taken.insert(identityOf(path));
      if (!is_new) continue;
      if (*identity == output_identity) {
        return absl::FailedPreconditionError(absl::StrCat(
            printable(output), ": the output is already in the folder ", printable(folder->path),
            ". Name it as an input too if its runs are to be kept, or else remove it"));
      }
      inputs.push_back({.path = path, .weight = folder->weight});
    }
  }
  return inputs;
}

}  // namespace pathprof
