// One module's way through the pass: the work of each step, and what it leaves for later ones.
#pragma once

#include <optional>
#include <vector>

#include <llvm/Passes/PassBuilder.h>

#include "pass/decide/follow.h"
#include "pass/ir/unit.h"
#include "pass/link/set_aside.h"
#include "pass/link/two_bodies.h"
#include "pass/lower/lower_markers.h"
#include "pass/lower/unit_globals.h"
#include "pass/pgo/pipeline.h"

namespace pathprof {

class Compilation {
 public:
  Compilation(llvm::Module& module, Settings settings, llvm::PassBuilder& builder,
              llvm::OptimizationLevel level, llvm::ModuleAnalysisManager& analyses);

  // Takes up at the link a unit that a compilation has saved.
  Compilation(llvm::Module& module, const Unit::Saved& saved, llvm::PassBuilder& builder,
              llvm::OptimizationLevel level, llvm::ModuleAnalysisManager& analyses);

  Unit& unit() { return unit_; }
  void setPhase(llvm::ThinOrFullLTOPhase phase);
  llvm::FunctionAnalysisManager& functionAnalyses();

  // The conditions on which steps run.
  bool always() const { return true; }
  bool optimizes() const { return level_ != llvm::OptimizationLevel::O0; }
  bool hasGraphs() const { return unit_.settings().hasGraphs(); }
  bool hasNoGraphs() const { return !hasGraphs(); }
  bool preinlines() const { return hasGraphs() && optimizes() && unit_.settings().preinline; }
  bool isLight() const { return unit_.settings().isLight(); }
  bool isExact() const { return !isLight(); }
  bool hasCodeOrData() const;
  bool isCompiling() const { return !is_at_link_; }
  bool needsControls() const { return isCompiling() && hasCodeOrData(); }
  bool isForLto() const { return phase_ != llvm::ThinOrFullLTOPhase::None; }
  bool isForThinLto() const { return phase_ == llvm::ThinOrFullLTOPhase::ThinLTOPreLink; }
  bool wantsTwoBodies() const;
  bool hasTwoBodies() const { return marked_bodies_.has_value(); }
  bool stopsBeforeVectorizer() const { return isForThinLto() && hasTwoBodies(); }

  // The steps. Those that take a function return whether they may have changed it.
  void readDecisions();
  void removeLoopMarks();
  void listFunctions();
  void followDecisions();
  void addProbes();
  void simplify();
  void preinline();
  void addClangsCounters();
  void countGraphs();
  void countEntries();
  bool clearWayForTailRecursion(llvm::Function& function);
  bool promoteTripCounters(llvm::Function& function);
  bool promoteCounters(llvm::Function& function);
  void finishInlining();
  void copyBodies();
  void optimizeForCodeGeneration();
  void setCopiesAside();
  void planFrames();
  void findCallSlots();
  void joinCounts();
  void addEstimates();
  void makeDirectory();
  void takeFingerprint();
  void priceProbes();
  void lowerLight();
  void lowerMarkers();
  void addHooks();
  void defineControls();
  void shareSpills();
  bool splitLongBlocks(llvm::Function& function);
  void shieldAsmGoto();
  void addRuntime();
  void joinBodies();
  void hideTargets();
  void cleanUp();

 private:
  llvm::Module& module() const { return unit_.module(); }

  // The first call encodes the description, so nothing may be added to that afterwards.
  const UnitGlobals& globals();

  Unit unit_;
  llvm::OptimizationLevel level_;
  llvm::ModuleAnalysisManager& analyses_;
  PgoPipeline pgo_;
  std::vector<GraphBefore> front_end_graphs_;
  std::optional<FramePlans> plans_;
  std::string directory_;
  std::optional<UnitGlobals> globals_;
  llvm::Function* constructor_ = nullptr;

  bool is_at_link_ = false;
  llvm::ThinOrFullLTOPhase phase_ = llvm::ThinOrFullLTOPhase::None;
  std::optional<MarkedBodies> marked_bodies_;
  std::optional<SetAside> copies_aside_;
};

}  // namespace pathprof
