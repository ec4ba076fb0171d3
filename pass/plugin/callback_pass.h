// Lets a lambda stand in one of LLVM's pass managers.
#pragma once

#include <functional>
#include <type_traits>

#include <llvm/IR/PassManager.h>

namespace pathprof {

// `IR` is Module or Function. The callback returns whether it may have changed the code.
template <typename IR>
class CallbackPass : public llvm::PassInfoMixin<CallbackPass<IR>> {
 public:
  using Callback = std::function<bool(IR&, llvm::AnalysisManager<IR>&)>;
  explicit CallbackPass(Callback callback) : callback_(std::move(callback)) {}

  llvm::PreservedAnalyses run(IR& code, llvm::AnalysisManager<IR>& analyses) {
    return callback_(code, analyses) ? llvm::PreservedAnalyses::none()
                                     : llvm::PreservedAnalyses::all();
  }
  static llvm::StringRef name() { return "pathprof"; }
  static bool isRequired() { return std::is_same_v<IR, llvm::Module>; }

 private:
  Callback callback_;
};

}  // namespace pathprof
