#include "tools/model/libraries.h"

#include <absl/container/flat_hash_map.h>

#include "tools/base/text.h"
#include "tools/sum/recording.h"

namespace pathprof {

void nameLibraries(Profile& profile) {
  std::vector<std::string> of_unit(profile.units.size());
  absl::flat_hash_map<std::string, std::string> of_symbol;
  for (const RecordedObject& object : profile.recording->objects) {
    const std::string name = toUtf8(object.name);
    for (const uint32_t unit : object.modules) of_unit[unit] = name;
    for (const std::string& symbol : object.functions) of_symbol.try_emplace(toUtf8(symbol), name);
  }
  for (Function& function : profile.functions) {
    if (function.unit != kNone) {
      function.library = of_unit[function.unit];
    } else if (const auto found = of_symbol.find(function.symbol); found != of_symbol.end()) {
      function.library = found->second;
    }
  }
  // The rest were linked in with their callers. A parent comes first, so it has its name by now.
  for (const Node& node : profile.tree.nodes) {
    if (node.kind != FrameKind::kLibrary || node.parent == 0) continue;
    std::string& library = profile.functions[node.function].library;
    NodeId caller = node.parent;
    while (profile.tree.nodes[caller].kind == FrameKind::kSmallInlined) {
      caller = profile.tree.nodes[caller].parent;
    }
    if (library.empty() && caller != 0) {
      library = profile.functions[profile.tree.nodes[caller].function].library;
    }
  }
}

}  // namespace pathprof
