// Tells one build of a unit from another. See Description.fingerprint.
#pragma once

#include <cstdint>

#include <llvm/IR/Module.h>

#include "proto/module.pb.h"

namespace pathprof {

uint64_t fingerprintOf(const llvm::Module& module, const proto::Description& description);

}  // namespace pathprof
