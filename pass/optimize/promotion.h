// Keeps the counters of loops without calls in registers, and adds them to memory afterwards.
//
// A marker in a loop costs a store on each trip, and stops the loop from being vectorised or
// replaced by a formula, as it would be in a plain build. So it moves out:
//
//     do {                        sum = 0;
//       count(3, 1);              do { sum += 1; } while (...);
//     } while (...);              count(3, sum);
//
// Every exit of the loop adds the sum. Only a call could end the program or write the profile while
// a sum is in its register, so a loop with a call is left alone.
#pragma once

#include <llvm/IR/PassManager.h>

#include "pass/ir/unit.h"

namespace pathprof {

// Before optimisation: only the counters that follow from the number of trips.
bool promoteTripCounters(Unit& unit, llvm::Function& function,
                         llvm::FunctionAnalysisManager& analyses);

// Before vectorisation: all that fit.
bool promoteCounters(Unit& unit, llvm::Function& function, llvm::FunctionAnalysisManager& analyses);

// Whether the marker adds the sum of a loop that may be long enough for abi::kLargeAmount.
bool mayAddMuch(const llvm::CallInst& marker);

}  // namespace pathprof
