#include "tools/model/source_text.h"

#include <md5.h>

#include <filesystem>
#include <fstream>
#include <iterator>
#include <optional>
#include <utility>

#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include "tools/base/text.h"

namespace pathprof {
namespace {

namespace fs = std::filesystem;

constexpr uintmax_t kLargestSourceMiB = 256;

// A profile can name any path, so this reads only regular files: never a device or a pipe.
absl::StatusOr<std::string> readFile(const std::string& path) {
  std::error_code error;
  const uintmax_t size = fs::file_size(path, error);
  if (error) return absl::NotFoundError(error.message());
  if (size > kLargestSourceMiB << 20) {
    return absl::OutOfRangeError(absl::StrCat("larger than ", kLargestSourceMiB, " MiB"));
  }
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), size)) {
    return absl::PermissionDeniedError("not readable");
  }
  return bytes;
}

bool hasDigest(const std::string& bytes, const std::string& md5) {
  char digest[MD5_DIGEST_STRING_LENGTH];
  return absl::BytesToHexString(md5) ==
         MD5Data(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size(), digest);
}

SourceText toSource(const std::string& path, const std::string& bytes, const std::string& md5) {
  const std::string with_lf = absl::StrReplaceAll(bytes, {{"\r\n", "\n"}, {"\r", "\n"}});
  SourceText source{toUtf8(path), {}, false};
  // A checkout can convert line ends, which changes the digest but moves no line. Such a file
  // counts as unchanged.
  source.changed = !md5.empty() && !hasDigest(bytes, md5) && !hasDigest(with_lf, md5) &&
                   !hasDigest(absl::StrReplaceAll(with_lf, {{"\n", "\r\n"}}), md5);
  for (const absl::string_view line : absl::StrSplit(with_lf, '\n')) {
    const absl::string_view text = source.lines.empty() ? absl::StripPrefix(line, "\uFEFF") : line;
    source.lines.push_back(toUtf8({text.data(), text.size()}));
    if (source.lines.back() != line) source.unlike_lines.emplace(source.lines.size(), line);
  }
  if (source.lines.back().empty()) source.lines.pop_back();
  return source;
}

// A build that maps its folder away leaves paths that are relative to one that is not recorded. A
// program is mostly run at or below the top of its sources, so the file is sought above here.
std::optional<std::string> findAbove(const SourceFile& file) {
  std::error_code ignored;
  for (fs::path folder = fs::current_path(ignored); folder.has_relative_path();) {
    folder = folder.parent_path();
    std::string path = (folder / file.raw_path).lexically_normal();
    const absl::StatusOr<std::string> bytes = readFile(path);
    if (bytes.ok() && !toSource(path, *bytes, file.md5).changed) return path;
  }
  return std::nullopt;
}

std::vector<std::string> placesToLook(const SourceFile& file, std::span<const SourceMapping> map) {
  std::vector<std::string> places;
  const fs::path recorded = fs::path(file.raw_path).lexically_normal();
  for (const SourceMapping& mapping : map) {
    const fs::path rest = recorded.lexically_relative(fs::path(mapping.from).lexically_normal());
    if (rest.empty() || *rest.begin() == "..") continue;
    places.push_back(rest == "." ? fs::path(mapping.to) : mapping.to / rest);
  }
  places.push_back(file.raw_path);
  if (recorded.is_relative() && !file.md5.empty()) {
    if (std::optional<std::string> above = findAbove(file)) places.push_back(*std::move(above));
  }
  return places;
}

}  // namespace

std::string_view SourceText::bytesOf(size_t number) const {
  const auto found = unlike_lines.find(number);
  return found != unlike_lines.end() ? found->second : lines[number - 1];
}

std::string presentPath(const SourceFile& file, std::span<const SourceMapping> map) {
  const std::vector<std::string> places = placesToLook(file, map);
  std::error_code ignored;
  const auto found = std::ranges::find_if(
      places, [&](const std::string& path) { return fs::exists(path, ignored); });
  return found == places.end() ? places.front()
                               : fs::absolute(*found, ignored).lexically_normal().string();
}

absl::StatusOr<SourceText> loadSource(const SourceFile& file, std::span<const SourceMapping> map) {
  std::optional<SourceText> changed;
  std::vector<std::string> failures;
  for (const std::string& path : placesToLook(file, map)) {
    const absl::StatusOr<std::string> bytes = readFile(path);
    if (!bytes.ok()) {
      failures.push_back(absl::StrCat(printable(path), " (", bytes.status().message(), ")"));
      continue;
    }
    SourceText source = toSource(path, *bytes, file.md5);
    if (!source.changed) return source;
    if (!changed) changed = std::move(source);
  }
  if (changed) return *std::move(changed);
  return absl::NotFoundError(absl::StrCat("cannot read ", absl::StrJoin(failures, " or ")));
}

}  // namespace pathprof
