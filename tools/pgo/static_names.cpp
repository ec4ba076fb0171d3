// Respells the source paths in the PGO names of static functions.
#include "tools/pgo/static_names.h"

#include <filesystem>
#include <optional>

namespace pathprof {
namespace {

// What follows the folder or file `prefix` in `path`. An empty prefix begins every relative path.
std::optional<std::string> remainder(const std::string& path, std::string prefix) {
  if (prefix.empty()) return path.starts_with('/') ? std::nullopt : std::optional(path);
  if (path == prefix) return "";
  if (!prefix.ends_with('/')) prefix += '/';
  if (!path.starts_with(prefix)) return std::nullopt;
  return path.substr(prefix.size());
}

std::string join(const std::string& folder, const std::string& rest) {
  if (folder.empty() || rest.empty() || folder.ends_with('/')) return folder + rest;
  return folder + '/' + rest;
}

}  // namespace

std::string respellPath(const StaticNaming& naming, const std::string& typed,
                        const std::string& directory, std::vector<bool>& used) {
  if (naming.basenames) return std::filesystem::path(typed).filename();
  const std::string absolute = (std::filesystem::path(directory) / typed).lexically_normal();
  for (size_t i = 0; i < naming.prefixes.size(); ++i) {
    for (const std::string& path : {typed, absolute}) {
      if (auto rest = remainder(path, naming.prefixes[i].from)) {
        used[i] = true;
        return join(naming.prefixes[i].to, *rest);
      }
    }
  }
  return typed;
}

}  // namespace pathprof
