// Shapes a profile's times as the user asks, before any view or export reads them.
//
// First some time is left out: threads, and then stacks. Patterns see every frame then. What is
// left is the 100% of every percentage. Then frames are joined, which moves time and loses none:
// system headers are folded, frames are hidden, and functions are grouped.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tools/model/profile.h"

namespace pathprof {

enum class Grouping : uint8_t { kFile, kFolder, kClass, kNamespace, kLibrary };

// Each pattern is one that patternProblem accepts. Where there are several, any may match.
struct Shape {
  std::vector<std::string> threads = {};
  std::vector<std::string> skipped_threads = {};
  std::vector<std::string> focus = {};
  std::vector<std::string> ignore = {};
  bool fold_system = false;
  std::vector<std::string> hide = {};
  std::optional<Grouping> group_by = std::nullopt;
};

// A pattern that matched no thread, or no frame.
struct Unmatched {
  ShapeStep::Kind kind = ShapeStep::Kind::kThread;
  std::string pattern;

  bool operator==(const Unmatched&) const = default;
};

// Without timers, only `fold_system` and `group_by` have an effect.
std::vector<Unmatched> applyShape(Profile& profile, const Shape& shape);

// "--focus".
std::string flagOf(ShapeStep::Kind kind);

// "file", "folder" and so on, by Grouping.
const std::vector<std::string>& groupingNames();

// A sentence for each step that the user asked for, with the time that it left out or moved.
std::vector<std::string> describeShape(const Profile& profile);

}  // namespace pathprof
