// The folders that a build leaves out of its objects, so that they are the same wherever it runs.
//
// clang applies -ffile-prefix-map and its like to debug information, and tells a plugin nothing of
// them. So they are read from the compiler's command line.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include <llvm/IR/DebugInfoMetadata.h>

namespace pathprof {

class PathMap {
 public:
  // That of the running compiler.
  static const PathMap& get();

  // What the object is to say for a path, and for the folder in which the compiler runs.
  std::string mapped(llvm::StringRef path) const;
  const std::string& mappedFolder() const { return mapped_folder_; }

  // The whole path that the object is to give a file. It is relative only if the build made it so.
  std::string mapped(const llvm::DIFile& file) const;

  // Where the file can be read.
  std::string real(const llvm::DIFile& file) const;
  std::string real(llvm::StringRef typed) const;

 private:
  PathMap();

  // Returns the file that was mapped to `path`, or nothing.
  std::string unmapped(llvm::StringRef path) const;

  std::vector<std::pair<std::string, std::string>> prefixes_;  // The first that matches wins.
  std::string folder_;
  std::string mapped_folder_;
};

}  // namespace pathprof
