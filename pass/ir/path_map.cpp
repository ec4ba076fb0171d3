#include "pass/ir/path_map.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "pass/ir/command_line.h"

namespace pathprof {

using namespace llvm;

namespace {

std::string within(StringRef folder, StringRef path) {
  SmallString<256> whole(sys::path::is_relative(path) ? folder : "");
  sys::path::append(whole, path);
  return whole.str().str();
}

}  // namespace

const PathMap& PathMap::get() {
  static const PathMap map;
  return map;
}

PathMap::PathMap() {
  SmallString<256> folder;
  if (!sys::fs::current_path(folder)) folder_ = folder.str();
  std::string stated_folder = folder_;
  std::string previous;
  for (const std::string& argument : commandLine()) {
    StringRef rest = argument;
    if (rest.consume_front("-ffile-prefix-map=") || rest.consume_front("-fdebug-prefix-map=")) {
      prefixes_.emplace(prefixes_.begin(), rest.split('=').first, rest.split('=').second);
    } else if (previous == "-fdebug-compilation-dir" ||
               rest.consume_front("-ffile-compilation-dir=") ||
               rest.consume_front("-fdebug-compilation-dir=")) {
      stated_folder = rest;
    }
    previous = argument;
  }
  mapped_folder_ = mapped(stated_folder);
}

std::string PathMap::mapped(StringRef path) const {
  SmallString<256> result(path);
  for (const auto& [from, to] : prefixes_) {
    if (sys::path::replace_path_prefix(result, from, to)) break;
  }
  return result.str().str();
}

std::string PathMap::unmapped(StringRef path) const {
  for (const auto& [from, to] : prefixes_) {
    SmallString<256> original(path);
    if (to.empty()) original = from + path.str();
    if (!to.empty() && !sys::path::replace_path_prefix(original, to, from)) continue;
    if (mapped(original) == path && sys::fs::is_regular_file(original)) return real(original);
  }
  return "";
}

// clang gives no folder to a file whose path was absolute before it was mapped.
std::string PathMap::mapped(const DIFile& file) const {
  if (!file.getDirectory().empty()) return within(file.getDirectory(), file.getFilename());
  return within(unmapped(file.getFilename()).empty() ? mapped_folder_ : "", file.getFilename());
}

std::string PathMap::real(StringRef typed) const { return within(folder_, typed); }

std::string PathMap::real(const DIFile& file) const {
  std::string nearby = real(file.getFilename());
  const bool is_as_typed =
      file.getDirectory() == mapped_folder_ && sys::path::is_relative(file.getFilename());
  if (is_as_typed && sys::fs::exists(nearby)) return nearby;
  const std::string stated = within(file.getDirectory(), file.getFilename());
  const std::string original = unmapped(stated);
  return original.empty() ? real(stated) : original;
}

}  // namespace pathprof
