// Tells the runtime of the program's calls that end the process or touch its signal handling, and
// defines the functions by which a program controls its profile. It runs last, so it also guards
// the code that instrumenting could upset: ifunc resolvers and asm goto.
#pragma once

#include <llvm/IR/Module.h>

#include "pass/lower/unit_globals.h"

namespace pathprof {

void addHooks(llvm::Module& module, const UnitGlobals& globals);

}  // namespace pathprof
