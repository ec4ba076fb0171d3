// Tells which instructions end up as calls into the C library.
//
// A library call gets a frame, but the IR is a poor guide to what is one. The code generator turns
// `frem` into a call of fmod, and a call of sqrt into one instruction.
#pragma once

#include <string>

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/InstrTypes.h>

namespace pathprof {

// Takes apart what would make several calls, as the code generator would: the floor of a vector
// into one for each lane, say. Each call can then have a frame.
void separateLibraryCalls(llvm::Function& function, const llvm::TargetLibraryInfo& library);

// The function that an intrinsic or an operator will call, such as memcpy or fmod. It is nothing if
// there is no call, or more than one.
std::string implicitLibraryCall(const llvm::Instruction& instruction);

// Whether a call is too slight for a frame: it will become a few instructions, or it only fetches
// an address for one of libc's macros.
bool isTooCheapToTime(const llvm::CallBase& call, const llvm::TargetLibraryInfo& library);

// Whether the callee seems one of the C or C++ library's, going by its name, and so most unlikely
// to have timers. It is only a guess at which code will be faster.
bool callsStandardLibrary(const llvm::CallBase& call, const llvm::TargetLibraryInfo& library);

}  // namespace pathprof
