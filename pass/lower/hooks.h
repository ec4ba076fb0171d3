// Tells the runtime of the program's calls that it would otherwise miss.
//
// _exit and exec end a process without running its exit handlers, and sigaction would show the
// program the runtime's own signal handlers. So such calls get a call of the stub before or after
// them. A name proves nothing, since the program may have its own `clone` or `daemon` in another
// file. So each event comes with the callee's address, for the runtime to judge (abi::Callee).
//
// This also guards ifunc resolvers and _start, which run before the runtime can.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include "pass/lower/unit_globals.h"

namespace pathprof {

void addHooks(llvm::Module& module, const UnitGlobals& globals);

// Reports one event, with up to four integers or pointers. `callee` is an abi::Callee, or null.
llvm::Value* callHook(llvm::IRBuilderBase& builder, const UnitGlobals& globals, abi::Hook hook,
                      llvm::Constant* callee, llvm::ArrayRef<llvm::Value*> arguments);

}  // namespace pathprof
