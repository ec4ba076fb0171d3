// The pass is a list of named steps, each of which runs at one of four stages of clang's pipeline.
#pragma once

#include <cstdint>
#include <variant>

#include "pass/plugin/compilation.h"

namespace pathprof {

enum class Stage : uint8_t {
  kStart,             // On the code as the front end made it.
  kEarly,             // Where clang's own PGO would count.
  kBeforeVectorizer,  // clang takes one function at a time here, so each step must too.
  kLast,              // After all optimisation.
};

struct Step {
  using OnModule = void (Compilation::*)();
  using OnFunction = bool (Compilation::*)(llvm::Function&);  // Those marked optnone are skipped.

  Stage stage;
  llvm::StringLiteral name;
  std::variant<OnModule, OnFunction> work;
  bool (Compilation::*condition)() const;
};

// Returns null if no step has that name.
const Step* findStep(llvm::StringRef name);

// Runs the step on the whole module, whether or not its condition holds.
void runStep(const Step& step, Compilation& compilation);

// These run the stage's steps whose conditions hold, and return whether the code may have changed.
bool runStage(Stage stage, Compilation& compilation);
bool runStage(Stage stage, Compilation& compilation, llvm::Function& function);

}  // namespace pathprof
