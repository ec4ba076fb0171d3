// clang's PGO names a static function "path;symbol", with the path as it was typed on the command
// line. A release build that spells the path differently finds no profile for the function, so the
// export can respell it.
#pragma once

#include <string>
#include <vector>

#include "tools/model/source_text.h"

namespace pathprof {

struct StaticNaming {
  // Drop the folders, as clang does with -mllvm -static-func-full-module-prefix=false.
  bool basenames = false;

  // The first whose `from` is the path, or one of its folders, is applied. The path is tried as it
  // was typed and then made absolute.
  std::vector<SourceMapping> prefixes;
};

// Respells one path, which was typed in the folder `directory`. `used` has a flag for each of the
// prefixes, which is set when that prefix is applied.
std::string respellPath(const StaticNaming& naming, const std::string& typed,
                        const std::string& directory, std::vector<bool>& used);

}  // namespace pathprof
