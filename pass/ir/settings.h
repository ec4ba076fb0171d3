// The compile-time settings. Each is a flag and a variable of the environment; the flag wins.
#pragma once

#include <list>
#include <optional>
#include <string>
#include <vector>

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/GlobPattern.h>

#include "proto/module.pb.h"

namespace pathprof {

class Globs {
 public:
  llvm::Error parse(llvm::StringRef setting, llvm::StringRef list);
  bool empty() const { return patterns_.empty(); }
  bool matchAny(llvm::ArrayRef<std::string> names) const;

 private:
  std::list<std::string> texts_;  // The patterns point into these.
  std::vector<llvm::GlobPattern> patterns_;
};

struct Settings {
  using Description = proto::Description;

  static llvm::Expected<Settings> read();

  bool hasTimers() const { return mode == Description::ALL || mode == Description::TIME; }
  bool isLight() const { return mode == Description::LIGHT; }
  bool hasFrames() const { return hasTimers() || isLight(); }
  bool hasGraphs() const { return mode != Description::TIME; }

  Description::Mode mode = Description::ALL;
  bool preinline = true;
  bool fibers = false;  // Any call may return on another thread.
  std::optional<bool> cut_paths;
  bool trips = false;
  bool pairs = false;
  Globs include, exclude, detail_for;
};

}  // namespace pathprof
