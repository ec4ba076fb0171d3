// Turns a function's PollPoints into code.
#pragma once

#include "pass/light/light_globals.h"
#include "pass/target/light_builder.h"

namespace pathprof {

enum class CodeCopy : uint8_t {
  kFast,
  kCounting,  // Its polls are as short as can be, and it shows the runtime its indirect targets.
};

// If `entry` is given, the polls that are near it need only compare the tick with what it was
// there.
void emitPolls(const LightGlobals& globals, const FramePlan& plan, llvm::ArrayRef<PollPoint> points,
               CodeCopy copy, const LightBuilder::Reading* entry = nullptr);

}  // namespace pathprof
