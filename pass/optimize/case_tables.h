// Keeps a switch's cases together when only their counting tells them apart.
//
// clang's PGO gives each case label a block of its own. A switch that was one range check would
// then be a jump that the processor cannot predict. So those blocks become one again, which looks
// up each case's counter or path number in a table.
#pragma once

#include <llvm/IR/Function.h>

namespace pathprof {

void tabulateCases(llvm::Function& function);

}  // namespace pathprof
