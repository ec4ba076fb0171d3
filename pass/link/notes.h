// What a compilation tells the link, as metadata.
//
// ThinLTO copies a function into another unit with nothing but what the function refers to. So each
// function's note refers to the record of its whole unit.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include <llvm/IR/DebugInfoMetadata.h>

#include "pass/ir/unit.h"

namespace pathprof {

llvm::MDNode* writeRecord(const llvm::Module& module, const Unit::Saved& unit);

// Returns nothing for a record that another version of pathprof wrote.
std::optional<Unit::Saved> readRecord(const llvm::Module& module, const llvm::MDNode& record);

// Subprograms and files, each with its index in the unit's description.
using ScopeIndices = std::vector<std::pair<llvm::DIScope*, uint32_t>>;

// Those of the function's locations. The description gains any that it lacks.
ScopeIndices scopesOf(Unit& unit, const llvm::Function& function);

llvm::MDNode* writeNote(llvm::MDNode& record, const ScopeIndices& scopes);
const llvm::MDNode& recordIn(const llvm::MDNode& note);
ScopeIndices scopesIn(const llvm::MDNode& note);

}  // namespace pathprof
