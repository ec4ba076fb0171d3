// Where the IR and the machine code disagree about what is a call into the C library.
#pragma once

#include <string>

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/InstrTypes.h>

namespace pathprof {

// The function that an intrinsic or an operator will call, such as memcpy or fmod, or nothing.
std::string implicitLibraryCall(const llvm::Instruction& instruction);

// Whether a call is too slight for a frame: it will become a few instructions, or it only fetches
// an address for one of libc's macros.
bool isTooCheapToTime(const llvm::CallBase& call, const llvm::TargetLibraryInfo& library);

}  // namespace pathprof
