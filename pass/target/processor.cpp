#include "pass/target/processor.h"

#include "pass/ir/llvm_versions.h"

namespace pathprof {

using namespace llvm;

const Processor* Processor::of(const Triple& triple) {
  if (triple.getArch() == Triple::x86_64) return &x86Processor();
  return triple.getArch() == Triple::aarch64 ? &aarch64Processor() : nullptr;
}

// A module that is written by hand for one step may name no target.
const Processor& Processor::of(const Module& module) {
  const Processor* processor = of(tripleOf(module));
  return processor != nullptr ? *processor : x86Processor();
}

}  // namespace pathprof
