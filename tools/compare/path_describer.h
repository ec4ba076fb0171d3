// Puts a changed path into words. A function can have a million of them, and a report shows a few,
// so the words are made only on request.
#pragma once

#include <map>
#include <string>
#include <utility>

#include "tools/compare/comparison.h"
#include "tools/paths/path_model.h"

namespace pathprof {

// Both profiles' paths, in terms that they share.
struct PathModels {
  PathModels(const Profile& before, const Profile& after, PathOptions options);

  PathModel before;
  PathModel after;
};

class PathDescriber {
 public:
  PathDescriber(PathModels& models, const FunctionChange& function)
      : models_(models), function_(function) {}

  // Such as "from the entry to return; n > 0: yes; switch (op): case ADD", in the newer source.
  std::string decisionsOf(const PathChange& path);

 private:
  PathModels& models_;
  const FunctionChange& function_;
  std::map<std::pair<bool, uint32_t>, SourceGraph> graphs_;  // By side and variant.
};

// Without its folder.
std::string fileName(const Profile& profile, FileId file);

}  // namespace pathprof
