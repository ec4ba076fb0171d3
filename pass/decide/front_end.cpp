// A branch is the user's if its condition is one in the source, or if it lies in a macro. Several
// branches can share a condition:
//
//     if (IS_DIGIT(c) && more)      with      #define IS_DIGIT(c) ((c) >= '0' && (c) <= '9')
//
// The last of them decides `IS_DIGIT(c)`. The others are numbered as tests of the macro, and an
// edge of theirs that leaves the condition has its outcome too.
#include "pass/decide/front_end.h"

#include <map>
#include <tuple>

#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>

#include "pass/decide/sites.h"
#include "pass/decide/switch_arms.h"

namespace pathprof {

using namespace llvm;

namespace {

using Kind = proto::Decision::Kind;

struct Site : BranchSite {
  bool is_whole = false;  // It decides a condition as the user wrote it.
  std::optional<SourceDecision> decision = std::nullopt;
  std::vector<ArmEdge> edges = {};
  uint32_t id = 0;
};

using Place = std::tuple<const DIFile*, Position, Position>;

Place placeOf(const Span& span) { return {span.file, span.begin, span.end}; }

const DILocation* loopMarkOn(const BasicBlock& block) {
  const MDNode* mark = block.back().getMetadata(LLVMContext::MD_loop);
  for (const MDOperand& each : mark != nullptr ? mark->operands() : ArrayRef<MDOperand>()) {
    if (const auto* at = dyn_cast_or_null<DILocation>(each)) return at;
  }
  return nullptr;
}

class DecisionReader {
 public:
  DecisionReader(Unit& unit, Function& function)
      : sources_(unit.sources()), decisions_(unit.decisions()), function_(function) {}

  void run() {
    SmallVector<std::pair<const BasicBlock*, const BasicBlock*>> back_edges;
    FindFunctionBackedges(function_, back_edges);
    if (!back_edges.empty()) loops_.analyze(DominatorTree(function_));
    for (const Loop* loop : loops_.getLoopsInPreorder()) findTest(*loop);

    findSites();
    when_true_ = successorsWhenTrue(function_, tests_);
    for (Site& site : sites_) name(site);
    numberParts();
    for (Site& site : sites_) {
      if (site.decision) site.id = decisions_.add(function_, *site.decision);
    }
    for (const Site& site : sites_) markEdges(site);
    for (const Site& site : sites_) markShortCuts(site);
    for (const Site& site : sites_) noteCondition(site);
    markLoops(loops_.getLoopsInPreorder());
    for (auto& [branch, outcomes] : outcomes_) decisions_.setOutcomes(*branch, std::move(outcomes));
  }

 private:
  std::optional<Phrase> headAt(const DILocation* at) {
    const std::optional<SourceToken> token = sources_.tokenAt(at);
    return token ? statementHeadAt(*token->tokens, token->index) : std::nullopt;
  }

  // Where a loop goes back only through a clean-up, its mark is on a `continue` or is lost. Its
  // keyword is then the location of its test, or of the jump into it.
  const DILocation* startOf(const Loop& loop) {
    std::vector<const BasicBlock*> blocks;
    const auto is_own = [&](const BasicBlock* block) { return loops_.getLoopFor(block) == &loop; };
    copy_if(predecessors(loop.getHeader()), std::back_inserter(blocks),
            [&](BasicBlock* from) { return loop.contains(from); });
    copy_if(loop.blocks(), std::back_inserter(blocks), is_own);
    for (const BasicBlock* block : blocks) {
      if (const DILocation* marked = loopMarkOn(*block)) return marked;
    }
    erase_if(blocks,
             [&](const BasicBlock* block) { return !is_own(block) || !loop.isLoopExiting(block); });
    if (const BasicBlock* before = loop.getLoopPredecessor()) blocks.push_back(before);
    for (const BasicBlock* block : blocks) {
      const DILocation* at = block->back().getDebugLoc().get();
      const std::optional<SourceToken> token = sources_.tokenAt(at);
      if (token && token->tokens->isAny(token->index, {"while", "for", "do"})) return at;
    }
    return nullptr;
  }

  // The test at the top of a loop is at its keyword or its colon. So is all of a loop in a macro,
  // or of one with no locations, and there it is the first branch that can leave.
  void findTest(const Loop& loop) {
    const DILocation* start = startOf(loop);
    if (start == nullptr && function_.getSubprogram() != nullptr) return;
    const auto is_bottom_test = [&](const BasicBlock* from) {
      return loop.contains(from) && from->back().getNumSuccessors() > 1 &&
             !isCompilersOwn(from->back());
    };
    if (any_of(predecessors(loop.getHeader()), is_bottom_test)) return;
    const std::optional<Phrase> head = headAt(start);
    const auto is_at_start = [&](const DILocation* at) {
      return pointOf(at).begin == pointOf(start).begin || (head && headAt(at) == head);
    };
    for (BasicBlock* block : loop.blocks()) {
      auto* branch = dyn_cast<BranchInst>(&block->back());
      if (branch == nullptr || branch->isUnconditional() || loops_.getLoopFor(block) != &loop ||
          !is_at_start(branch->getDebugLoc().get()) || isCompilersOwn(*branch) ||
          (!head && loop.contains(branch->getSuccessor(1)))) {
        continue;
      }
      tests_.insert(branch);
      test_of_[&loop] = branch;
      return;
    }
  }

  // A loop that never goes round is no Loop, but its test is at its keyword all the same.
  void findSites() {
    for (const BranchSite& found : findBranchSites(sources_, function_)) {
      const bool is_whole = found.condition && found.whole == sites_.size();
      sites_.push_back({found, is_whole});
      const auto* branch = dyn_cast<BranchInst>(found.instruction);
      if (branch != nullptr && headAt(branch->getDebugLoc().get())) tests_.insert(branch);
    }
  }

  static Span textOf(const Site& site, Phrase phrase) {
    return spanOf(*site.at, *site.token->tokens, phrase);
  }

  void name(Site& site) {
    const auto* branch = dyn_cast<BranchInst>(site.instruction);
    if (isa<SelectInst>(site.instruction)) return;
    if (!site.is_whole && branch != nullptr && isa<Constant>(branch->getCondition())) return;
    if (function_.getSubprogram() != nullptr && pointOf(site.at).begin.line == 0) return;

    SourceDecision decision{branch != nullptr ? proto::Decision::CONDITION
                                              : proto::Decision::SWITCH};
    if (!findText(site, decision)) return;
    if (branch == nullptr) {
      SwitchArms found = armsOf(sources_, *site.instruction);
      decision.arms = std::move(found.arms);
      site.edges = std::move(found.edges);
    } else {
      const unsigned when_true = successorWhenTrue(site, *branch);
      site.edges = {{site.instruction, when_true, Outcome::kYes},
                    {site.instruction, 1 - when_true, Outcome::kNo}};
    }
    site.decision = std::move(decision);
  }

  // Returns false if the source has no decision there. A part of a macro is given the number 1.
  bool findText(const Site& site, SourceDecision& decision) const {
    if (!site.token) {
      decision.text = pointOf(site.at);
      return true;
    }
    const auto [tokens, index] = *site.token;
    const auto* branch = dyn_cast<BranchInst>(site.instruction);
    const bool is_range = tokens->text(index) == ":" && tests_.contains(branch);
    std::optional<Phrase> phrase;
    if (is_range || (branch == nullptr && tokens->isAny(index, {"switch", "goto"}))) {
      phrase = statementHeadAt(*tokens, index);
      if (is_range) decision.kind = proto::Decision::RANGE;
    } else if (site.is_whole) {
      phrase = site.condition->phrase;
    } else {
      phrase = site.macro;
      decision.part = 1;
    }
    if (phrase) decision.text = textOf(site, *phrase);
    return phrase.has_value();
  }

  unsigned successorWhenTrue(const Site& site, const BranchInst& branch) const {
    if (!site.operand.short_cuts.empty()) return site.operand.successor_when_true;
    const std::optional<unsigned> next = successorThatFollows(branch);
    const unsigned by_shape = when_true_.lookup(&branch);
    if (!site.is_whole || tests_.contains(&branch)) return by_shape;
    if (!next) return site.condition->is_negated ? 1 - by_shape : by_shape;
    if (!site.condition->holds_for_next) return by_shape;
    return *site.condition->holds_for_next ? *next : 1 - *next;
  }

  // Decisions that share a place are told apart by their order.
  void numberParts() {
    std::map<Place, std::vector<SourceDecision*>> groups;
    for (Site& site : sites_) {
      if (!site.decision) continue;
      groups[{site.decision->text.file, pointOf(site.at).begin, {}}].push_back(&*site.decision);
    }
    for (auto own = groups.begin(); own != groups.end(); ++own) {
      std::vector<SourceDecision*> all = own->second;
      const Span text = all.front()->text;
      // With clang 22, those in a macro's arguments have their own text, and are its parts too.
      const decltype(groups)::key_type end = {text.file, text.end, {}};
      for (auto inner = std::next(own); inner != groups.end() && inner->first < end; ++inner) {
        if (all.front()->part != 0) append_range(all, inner->second);
      }
      sort(all);
      for (SourceDecision* decision : own->second) {
        if (text.end.line != 0 ? decision->part == 0 : all.size() == 1) continue;
        decision->part = lower_bound(all, decision) - all.begin() + 1;
        decision->parts = all.size();
      }
    }
  }

  Outcomes& outcomesOn(Instruction& branch, unsigned successor) {
    std::vector<Outcomes>& all = outcomes_[&branch];
    all.resize(branch.getNumSuccessors());
    return all[successor];
  }

  void markEdges(const Site& site) {
    for (const ArmEdge& edge : site.edges)
      outcomesOn(*edge.branch, edge.successor).push_back({site.id, edge.arm});
    const Site& whole = sites_[site.whole];
    if (&whole == &site || !site.instruction->isTerminator()) return;
    for (const ArmEdge& edge : whole.edges) {
      markEdge(*site.instruction->getParent(), *edge.branch->getSuccessor(edge.successor),
               {whole.id, edge.arm});
    }
  }

  void markEdge(BasicBlock& from, const BasicBlock& to, const Outcome& outcome) {
    for (unsigned i = 0; i < from.back().getNumSuccessors(); i++) {
      if (from.back().getSuccessor(i) == &to) outcomesOn(from.back(), i).push_back(outcome);
    }
  }

  void markShortCuts(const Site& site) {
    if (!site.decision) return;
    for (const auto& [from, to, holds] : site.operand.short_cuts) {
      markEdge(*from, *to, {site.id, holds ? Outcome::kYes : Outcome::kNo, /*withdraws=*/true});
    }
  }

  // In case it ends up in a select. The front end itself makes one of `a ? 1 : 2`.
  void noteCondition(const Site& site) {
    if (!site.is_whole || site.macro || !site.operand.short_cuts.empty()) return;
    Value& condition = *site.instruction->getOperand(0);
    if (isa<BranchInst>(site.instruction) && site.decision) {
      const bool holds_if_true = site.edges.front().successor == 0;
      decisions_.noteCondition(condition, site.id, holds_if_true ? Outcome::kYes : Outcome::kNo);
    } else if (isa<SelectInst>(site.instruction) && !site.condition->is_negated) {
      const SourceDecision decision{proto::Decision::CONDITION,
                                    textOf(site, site.condition->phrase)};
      decisions_.noteCondition(condition, decisions_.add(function_, decision), Outcome::kYes);
    }
  }

  // A loop of gotos is named by its label, and a loop of computed gotos by the first of them.
  Span textOf(const Loop& loop) {
    const Instruction& branch = loop.getHeader()->back();
    const DILocation* start =
        isa<IndirectBrInst>(branch) ? locationOfBranch(branch) : startOf(loop);
    if (start == nullptr) {
      Span code;
      const std::vector<Span> labels = labelsOf(sources_, *loop.getHeader(), code);
      return labels.empty() || isa<PHINode>(loop.getHeader()->front()) ? code : labels.back();
    }
    const std::optional<SourceToken> token = sources_.tokenAt(start);
    if (!token) return pointOf(start);
    std::optional<Phrase> phrase = statementHeadAt(*token->tokens, token->index);
    if (!phrase) phrase = macroAt(*token->tokens, token->index);
    return phrase ? spanOf(*start, *token->tokens, *phrase) : pointOf(start);
  }

  void markLoops(ArrayRef<Loop*> loops) {
    std::vector<Span> texts;
    std::map<Place, std::pair<uint32_t, uint32_t>> sharing;  // How many so far, and in all.
    for (const Loop* loop : loops) sharing[placeOf(texts.emplace_back(textOf(*loop)))].second++;
    for (const auto& [loop, text] : zip(loops, texts)) {
      auto& [part, parts] = sharing[placeOf(text)];
      SourceDecision name{proto::Decision::LOOP, text};
      if (parts > 1) std::tie(name.part, name.parts) = std::pair(++part, parts);
      markLoop(*loop, decisions_.add(function_, name));
    }
  }

  void markLoop(const Loop& loop, uint32_t id) {
    SmallPtrSet<BasicBlock*, 4> marked;
    for (BasicBlock* from : predecessors(loop.getHeader())) {
      if (!loop.contains(from) || !marked.insert(from).second) continue;
      markEdge(*from, *loop.getHeader(), {id, Outcome::kYes});
    }
    if (BranchInst* test = test_of_.lookup(&loop))
      outcomesOn(*test, 1).push_back({id, Outcome::kNo});
  }

  Sources& sources_;
  Decisions& decisions_;
  Function& function_;
  LoopInfo loops_;
  std::vector<Site> sites_;  // In the order of their blocks.
  DenseSet<const BranchInst*> tests_;
  DenseMap<const Loop*, BranchInst*> test_of_;
  DenseMap<const BranchInst*, unsigned> when_true_;
  MapVector<Instruction*, std::vector<Outcomes>> outcomes_;
};

}  // namespace

void readDecisions(Unit& unit, Function& function) {
  const auto is_select = [](const Instruction& each) { return isa<SelectInst>(each); };
  if (function.size() > 1 || any_of(instructions(function), is_select))
    DecisionReader(unit, function).run();
}

}  // namespace pathprof
