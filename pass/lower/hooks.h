// Tells the runtime of the program's calls that it would otherwise miss.
//
// _exit and exec end a process without running its exit handlers, and sigaction would show the
// program the runtime's own signal handlers. So such calls get a call of the stub before or after
// them. This also defines the functions by which a program controls its profile, and guards ifunc
// resolvers, which run before the runtime can.
#pragma once

#include <llvm/IR/Module.h>

#include "pass/lower/unit_globals.h"

namespace pathprof {

void addHooks(llvm::Module& module, const UnitGlobals& globals);

}  // namespace pathprof
