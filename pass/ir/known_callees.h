// What is known of a function that a unit calls.
//
// A compilation knows only its own functions. At the link, a function of another unit carries
// attributes that say the rest, and keeps them when its body is not there.
#pragma once

#include <cstdint>
#include <optional>

#include <llvm/IR/Function.h>

#include "pass/ir/unit.h"

namespace pathprof {

// How a function keeps its frame.
enum class Frames : uint8_t { kNone, kTimers, kPolls };

// That of the unit's instrumented functions.
Frames framesOf(const Settings& settings);

void stateFrames(llvm::Function& function, Frames frames);
std::optional<Frames> statedFrames(const llvm::Function& function);

// As abi::Body::name_hash. It is 0 if none was stated.
void stateNameHash(llvm::Function& function, uint64_t hash);
uint64_t statedNameHash(const llvm::Function& function);

// Whether the callee is the unit's own, or is known to keep its frame as the unit's functions do.
bool needsNoLibraryFrame(const Unit& unit, const llvm::GlobalValue& callee);

}  // namespace pathprof
