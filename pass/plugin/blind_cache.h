// ccache and sccache hash the file that -fplugin names, and not the one that -fpass-plugin names.
// With that flag alone, they go on returning an old pathprof's objects, and its runtime in them.
// The plugin does not run on a hit, so all that it can do is to say so beforehand.
#pragma once

#include <llvm/IR/Module.h>

namespace pathprof {

// It warns once for a program, in the unit that has `main`.
void warnOfBlindCache(const llvm::Module& module);

}  // namespace pathprof
