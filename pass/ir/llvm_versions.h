// All that differs between the supported versions of LLVM.
#pragma once

#include <llvm/Config/llvm-config.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Pass.h>
#include <llvm/Support/Error.h>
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

// Before 20, LLVM does not tell an extension point the phase, but clang has set these flags by
// then.
inline llvm::ThinOrFullLTOPhase ltoPhase(const llvm::Module& module) {
  if (module.getModuleFlag("EnableSplitLTOUnit") == nullptr) return llvm::ThinOrFullLTOPhase::None;
  return module.getModuleFlag("ThinLTO") != nullptr ? llvm::ThinOrFullLTOPhase::FullLTOPreLink
                                                    : llvm::ThinOrFullLTOPhase::ThinLTOPreLink;
}

inline llvm::ThinOrFullLTOPhase ltoPhase(const llvm::Module& /*module*/,
                                         llvm::ThinOrFullLTOPhase told) {
  return told;
}

inline llvm::Error makeError(const llvm::Twine& text) {
  return llvm::createStringError(llvm::inconvertibleErrorCode(), text);
}

// One of the calls that clang's PGO inserts. LLVM 18 takes any intrinsic for an InstrProfInstBase.
inline bool isPgoSite(const llvm::Value& value) {
#if LLVM_VERSION_MAJOR >= 19
  return llvm::isa<llvm::InstrProfInstBase>(value);
#else
  const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&value);
  return call != nullptr && call->getCalledFunction()->getName().starts_with("llvm.instrprof.");
#endif
}

// At the top of the block, with room for two ways in.
inline llvm::PHINode* addPhi(llvm::BasicBlock& block, llvm::Type* type, const char* name = "") {
  llvm::PHINode* phi = llvm::PHINode::Create(type, 2, name);
  phi->insertBefore(block, block.begin());
  return phi;
}

// The odds of __builtin_expect.
inline llvm::MDNode* likelyWeights(llvm::LLVMContext& context) {
#if LLVM_VERSION_MAJOR >= 19
  return llvm::MDBuilder(context).createLikelyBranchWeights();
#else
  return llvm::MDBuilder(context).createBranchWeights(2000, 1);
#endif
}

// Whether it resumes the coroutine that an await_suspend has named.
inline bool transfersToCoroutine(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  if (call == nullptr) return false;
#if LLVM_VERSION_MAJOR >= 19
  return call->getIntrinsicID() == llvm::Intrinsic::coro_await_suspend_handle;
#else
  if (call->getIntrinsicID() == llvm::Intrinsic::coro_resume) return true;
  const auto* callee = llvm::dyn_cast<llvm::CallBase>(call->getCalledOperand());
  return callee != nullptr && callee->getIntrinsicID() == llvm::Intrinsic::coro_subfn_addr;
#endif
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
