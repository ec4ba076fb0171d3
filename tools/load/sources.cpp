// A merge can have thousands of inputs in one folder, so each folder is listed only once.
#include "tools/load/sources.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>

#include "tools/base/text.h"

namespace pathprof {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kLiveInfix = ".live.";
constexpr std::string_view kLiveMagic = "PPLIVE01";

// The names of a folder's live files, by the name of their profile.
using LiveFiles = std::map<std::string, std::vector<std::string>>;

LiveFiles listLiveFiles(const fs::path& folder) {
  LiveFiles files;
  std::error_code error;
  for (fs::directory_iterator entry(folder / ".", error), end; !error && entry != end;
       entry.increment(error)) {
    const std::string name = entry->path().filename();
    const std::string_view profile = profileOfLiveFile(name);
    if (!profile.empty()) files[std::string(profile)].push_back(name);
  }
  return files;
}

}  // namespace

bool fileBeginsWith(const std::string& path, std::string_view bytes) {
  if (std::error_code ignored; !fs::is_regular_file(path, ignored)) return false;
  std::string head(bytes.size(), '\0');
  std::ifstream(path, std::ios::binary).read(head.data(), std::ssize(head));
  return head == bytes;
}

std::string identityOf(const std::string& path) {
  std::error_code ignored;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(path, ignored), ignored);
  return resolved.empty() ? path : resolved.native();
}

std::string_view profileOfLiveFile(std::string_view path) {
  const size_t infix = path.rfind(kLiveInfix);
  if (infix == std::string_view::npos) return {};
  const std::string_view process = path.substr(infix + kLiveInfix.size());
  const size_t dash = process.find_first_not_of("0123456789");
  const bool matches = dash != 0 && dash != std::string_view::npos && process[dash] == '-' &&
                       process.find_first_of("./") == std::string_view::npos;
  return matches ? path.substr(0, infix) : std::string_view();
}

std::vector<Source> findSources(const std::vector<Input>& inputs) {
  std::map<fs::path, LiveFiles> folders;
  std::set<std::string> paired;
  std::vector<Source> sources;
  for (const Input& input : inputs) {
    Source& source = sources.emplace_back();
    source.input = &input;
    source.name = input.path == "-" ? "standard input" : printable(input.path);
    if (input.bytes || input.path == "-") continue;

    const fs::path path = input.path;
    source.is_live = fileBeginsWith(path, kLiveMagic);
    const auto [folder, is_new] = folders.try_emplace(path.parent_path());
    if (is_new) folder->second = listLiveFiles(path.parent_path());
    const auto found = folder->second.find(path.filename());
    if (found == folder->second.end()) continue;
    for (const std::string& name : found->second) {
      source.live.push_back(path.parent_path() / name);
      paired.insert(identityOf(source.live.back()));
    }
    std::ranges::sort(source.live);
  }
  std::erase_if(sources, [&](const Source& source) {
    return source.is_live && paired.contains(identityOf(source.input->path));
  });
  return sources;
}

}  // namespace pathprof
