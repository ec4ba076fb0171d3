// Defines the functions by which a program controls its profile: those behind pathprof.h, and
// compiler-rt's, each of which works or says that it does not.
#pragma once

#include <llvm/IR/Module.h>

#include "pass/lower/unit_globals.h"

namespace pathprof {

void defineControls(llvm::Module& module, const UnitGlobals& globals);

}  // namespace pathprof
