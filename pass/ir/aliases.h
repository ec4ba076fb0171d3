// A call by another name than its function's would otherwise pass for a call into a library.
#pragma once

#include <llvm/IR/Module.h>

#include "proto/module.pb.h"

namespace pathprof {

// Lists the module's aliases of functions, and its ifuncs with the functions that they choose
// among.
void describeAliases(const llvm::Module& module, proto::Description& description);

}  // namespace pathprof
