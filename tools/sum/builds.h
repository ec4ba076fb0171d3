// Sorts sets of modules into builds, and builds into programs.
//
// A program is an executable's path, and paths that ran the very same modules are copies of one
// program. Two of its sets of modules are one build unless they have different modules for one
// source file, or for `main`. So with a library that is only sometimes loaded,
//
//   {main.c#1}  {main.c#1, plugin.c#2}    are one build, and
//   {main.c#1, plugin.c#3}                is another.
//
// The newest build is the one that was run last.
#pragma once

#include <cstdint>
#include <vector>

#include "tools/sum/totals.h"

namespace pathprof {

struct Build {
  std::vector<PartSum*> parts;
  size_t program = 0;  // The same for builds of one program.
  size_t age = 0;      // How many builds of its program are newer.
};

// The newest first.
std::vector<Build> findBuilds(Totals& totals);

}  // namespace pathprof
