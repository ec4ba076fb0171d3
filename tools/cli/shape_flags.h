// The flags that shape a profile, which are the same in pathprof-show, -diff and -export.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include <absl/status/status.h>

#include "tools/shape/shape.h"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace pathprof {

struct ShapeRequest {
  Shape shape;
  std::optional<bool> fold;  // Only if --system was given.

  // People get system headers folded unless they ask, and programs do not.
  Shape forPeople() const { return with(fold.value_or(true)); }
  Shape forPrograms() const { return with(fold.value_or(false)); }
  bool showsSystem() const { return fold == false; }

  // The first flag that was given which needs timers, or nothing.
  std::string flagOfStacks() const;

 private:
  Shape with(bool fold_system) const;
};

// `default_system` ends the help of --system.
void addShapeFlags(CLI::App& app, ShapeRequest& request, const std::string& default_system);

// Shapes each profile. It fails if one lacks the timers for that, or if nothing is left of any. A
// pattern that matches in none of them gets a warning.
absl::Status shapeProfiles(std::span<Profile* const> profiles, const Shape& shape,
                           std::vector<std::string>& warnings);

}  // namespace pathprof
