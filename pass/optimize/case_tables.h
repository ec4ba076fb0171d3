// Keeps a switch's cases together when only their counting tells them apart.
//
// clang's PGO gives each case label a block of its own. A switch that was one range check would
// then be a jump that the processor cannot predict. So those blocks become one again, which looks
// up each case's counter or path number in a table:
//
//     case 1: count(7); goto same;        case 1: case 2: case 3:
//     case 2: count(4); goto same;          count(table[x - 1]);       table: 7, 4, 9
//     case 3: count(9); goto same;          goto same;
//
// For each value of x, the marker and the phis of the next block get the operands that they got
// before.
#pragma once

#include <llvm/IR/Function.h>

namespace pathprof {

void tabulateCases(llvm::Function& function);

}  // namespace pathprof
