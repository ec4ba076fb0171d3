// The first half of the pass: decides what to count, at the point where clang's PGO does.
#pragma once

#include "pass/pgo_pipeline.h"
#include "pass/unit.h"

namespace pathprof {

void placeMarkers(Unit& unit, PgoPipeline& pipeline, llvm::OptimizationLevel level,
                  llvm::FunctionAnalysisManager& analyses);

}  // namespace pathprof
