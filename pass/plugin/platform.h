// The targets that pathprof instruments for. A unit for any other is compiled as usual, with a
// warning, as the runtime would not link or run there.
#pragma once

#include <string>

#include <llvm/TargetParser/Triple.h>

namespace pathprof {

// The warning's text, which is empty for a supported target.
std::string whyUnsupported(const llvm::Triple& triple);

}  // namespace pathprof
