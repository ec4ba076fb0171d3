// All that differs between the supported versions of LLVM.
#pragma once

#include <llvm/Config/llvm-config.h>
#include <llvm/IR/Module.h>
#include <llvm/Pass.h>
#include <llvm/TargetParser/Triple.h>

#if LLVM_VERSION_MAJOR >= 22
#define PATHPROF_PLUGIN_HEADER "llvm/Plugins/PassPlugin.h"
#else
#define PATHPROF_PLUGIN_HEADER "llvm/Passes/PassPlugin.h"
#endif

namespace pathprof {

inline llvm::Triple tripleOf(const llvm::Module& module) {
  return llvm::Triple(module.getTargetTriple());
}

// LLVM 19 does not tell an extension point the phase, but clang has set these flags by then.
inline llvm::ThinOrFullLTOPhase ltoPhase(const llvm::Module& module) {
  if (module.getModuleFlag("EnableSplitLTOUnit") == nullptr) return llvm::ThinOrFullLTOPhase::None;
  return module.getModuleFlag("ThinLTO") != nullptr ? llvm::ThinOrFullLTOPhase::FullLTOPreLink
                                                    : llvm::ThinOrFullLTOPhase::ThinLTOPreLink;
}

inline llvm::ThinOrFullLTOPhase ltoPhase(const llvm::Module& /*module*/,
                                         llvm::ThinOrFullLTOPhase told) {
  return told;
}

template <typename Expander>
Expander makeExpander(auto& evolution, const char* name) {
#if LLVM_VERSION_MAJOR >= 22
  return Expander(evolution, name);
#else
  return Expander(evolution, evolution.getDataLayout(), name);
#endif
}

}  // namespace pathprof
