// Puts a changed path into words. A function can have a million of them, and a report shows a few,
// so the words are made only on request.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "tools/compare/comparison.h"
#include "tools/model/graph_counts.h"

namespace pathprof {

class PathDescriber {
 public:
  PathDescriber(const Profile& before, const Profile& after, const FunctionChange& function)
      : before_(before), after_(after), function_(function) {}

  // Such as "entry, 12 -> 15, 20 case 3, return", in the newer lines.
  std::string decisionsOf(const PathChange& path);

 private:
  struct Wording {
    Wording(const Profile& profile, const Function& function, const Variant& variant);

    PathDecoder decoder;
    std::vector<std::vector<std::string>> edges;  // By block. None where there is no choice.
  };

  const Profile& before_;
  const Profile& after_;
  const FunctionChange& function_;
  std::map<std::pair<bool, uint32_t>, Wording> wordings_;  // By side and variant.
  std::vector<PathStep> steps_;
};

// Without its folder.
std::string fileName(const Profile& profile, FileId file);

}  // namespace pathprof
