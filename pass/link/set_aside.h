// The steps of the pass work on all the functions of a module. Where only some are their business,
// the others are taken out of the module meanwhile. They keep their uses, in both directions.
#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Module.h>

namespace pathprof {

class SetAside {
 public:
  SetAside(llvm::Module& module, llvm::ArrayRef<llvm::Function*> functions)
      : module_(module),
        aside_("aside", module.getContext()),
        functions_(functions.begin(), functions.end()) {
    aside_.setTargetTriple(module.getTargetTriple());
    aside_.setDataLayout(module.getDataLayout());
    for (llvm::Function* function : functions_) move(*function, aside_);
  }
  SetAside(const SetAside&) = delete;
  SetAside& operator=(const SetAside&) = delete;

  // They come back in the order in which they were given.
  ~SetAside() {
    for (llvm::Function* function : functions_) putBack(*function);
  }

  void putBack(llvm::Function& function) { move(function, module_); }

  // Takes out every function that has a body, whether it is new or was put back.
  void takeOutAll() {
    for (llvm::Function& function : llvm::make_early_inc_range(module_)) {
      if (function.isDeclaration()) continue;
      functions_.insert(&function);
      move(function, aside_);
    }
  }

 private:
  static void move(llvm::Function& function, llvm::Module& to) {
    to.getFunctionList().splice(to.end(), function.getParent()->getFunctionList(),
                                function.getIterator());
  }

  llvm::Module& module_;
  llvm::Module aside_;
  llvm::SetVector<llvm::Function*> functions_;
};

}  // namespace pathprof
