// Keeps probes of indirect calls right under -fwhole-program-vtables.
//
// The link makes a virtual call direct where there is only one function that it can reach. It takes
// for that call any call that uses the function's pointer, even as an argument, and so would turn a
// probe into a second call of the function.
#pragma once

#include <llvm/IR/Function.h>

namespace pathprof {

// Before the link: gives each probe a copy of the pointer, which the optimiser will remove.
void hideTargetsOfProbes(llvm::Function& function);

// A call that was made direct may be inlined next, and its target then never say who it is. So its
// marker is given the target, in place of the pointer. Returns whether there was any such call.
bool nameTargetsOfDirectCalls(llvm::Function& function);

}  // namespace pathprof
