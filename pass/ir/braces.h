// The jump at the end of an arm has the location of its closing brace. Were that a line of the
// block,
// `} else {` would have the count of the arm before it, and would seem not to have run when only
// the `else` did. Likewise the clean-up after an exception would make a function's last line seem
// untested. In the IR such a jump is the same as a `break`, so this looks at the source.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/Support/SourceMgr.h>

namespace pathprof {

class Braces {
 public:
  // False if the source cannot be read.
  bool isAt(const llvm::DILocation& location);

 private:
  llvm::SourceMgr sources_;
  llvm::DenseMap<const llvm::DIFile*, unsigned> buffers_;  // 0 for a file that cannot be read.
};

}  // namespace pathprof
