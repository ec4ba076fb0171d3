#include "pass/decide/sites.h"

#include <map>

#include <llvm/IR/InstIterator.h>

#include "pass/decide/switch_arms.h"

namespace pathprof {

using namespace llvm;

namespace {

bool callsFunctionNamed(const Value* value, StringRef name) {
  const auto* call = dyn_cast_or_null<CallBase>(value);
  const StringRef symbol = call != nullptr ? call->getCalledOperand()->getName() : "";
  return symbol == name ||
         (symbol.starts_with("_Z") && symbol.contains(std::to_string(name.size()) + name.str()));
}

// What a coroutine does as it starts and ends is at its name.
std::optional<Phrase> macroOf(const BranchSite& site, const Value* value) {
  const auto [tokens, index] = *site.token;
  const Function& function = *site.instruction->getFunction();
  const bool is_own_name =
      function.isPresplitCoroutine() && site.at->getLine() == function.getSubprogram()->getLine();
  return is_own_name || callsFunctionNamed(value, tokens->text(index)) ? std::nullopt
                                                                       : macroAt(*tokens, index);
}

// clang 22 gives a macro's argument a location of its own. If that is tested and is no condition
// where it stands, the test is a macro's: one that is a condition or has the branch, or else the
// innermost.
void moveOutOfArguments(BranchSite& site) {
  const Tokens& tokens = *site.token->tokens;
  std::optional<size_t> call = callAround(tokens, site.token->index);
  std::optional<size_t> chosen = site.macro ? std::nullopt : call;
  const bool is_apart = pointOf(site.at).begin != positionOf(*site.instruction);
  for (; call && (is_apart || !site.macro); call = callAround(tokens, *call)) {
    site.condition = conditionAround(tokens, *call);
    if (!site.condition && tokens.begin(*call) != positionOf(*site.instruction)) continue;
    chosen = call;
    break;
  }
  if (!chosen) return;
  const Position name = tokens.begin(*chosen);
  site.token->index = *chosen;
  site.at = DILocation::get(site.at->getContext(), name.line, name.column, site.at->getScope());
  site.macro = macroAt(tokens, *chosen);
}

// C has no conversion to bool, so its test of a plain value has the location of whatever is round
// it. Only a written `!=` has one of its own.
void locate(Sources& sources, BranchSite& site) {
  const Value* value = site.operand.value;
  if (value != nullptr) site.at = locationOfValue(*value);
  if (const Value* tested = value != nullptr ? comparedWithZero(*value) : nullptr) {
    const std::optional<SourceToken> token = sources.tokenAt(site.at);
    const bool is_written = token && token->tokens->isAny(token->index, {"!=", "not_eq"});
    if (!is_written && locationOfValue(*tested) != nullptr) {
      value = tested;
      site.at = locationOfValue(*value);
    }
  }
  if (site.at == nullptr) site.at = locationOfBranch(*site.instruction);
  site.token = sources.tokenAt(site.at);
  if (!site.token) return;
  site.macro = macroOf(site, value);
  if (value == nullptr) return;
  const auto [tokens, index] = *site.token;
  const bool is_apart = pointOf(site.at).begin != positionOf(*site.instruction);
  site.condition = isChosenValue(*value) && !site.macro
                       ? choiceAround(*tokens, index)
                       : conditionAround(*tokens, index, /*in_arm=*/is_apart);
  if (!site.condition) moveOutOfArguments(site);
}

// A constant has no location, and its branch may have that of another operand. It matters only as
// an arm of a macro, whose other branches are then at the same place.
bool isStrayConstant(const Instruction& instruction, const std::vector<BranchSite>& earlier) {
  const auto* branch = dyn_cast<BranchInst>(&instruction);
  return branch != nullptr && isa<Constant>(branch->getCondition()) &&
         (earlier.empty() || !earlier.back().macro ||
          positionOf(*earlier.back().instruction) != positionOf(instruction));
}

}  // namespace

const DILocation* locationOfBranch(const Instruction& branch) {
  if (!isa<IndirectBrInst>(branch)) return branch.getDebugLoc().get();
  const auto jumps = find_if(*branch.getFunction(), [&](const BasicBlock& block) {
    return block.getSingleSuccessor() == branch.getParent();
  });
  return jumps != branch.getFunction()->end() ? jumps->back().getDebugLoc().get() : nullptr;
}

std::vector<BranchSite> findBranchSites(Sources& sources, Function& function) {
  std::vector<BranchSite> sites;
  for (Instruction& each : instructions(function)) {
    const auto* branch = dyn_cast<BranchInst>(&each);
    const bool chooses = branch != nullptr ? branch->isConditional()
                                           : isa<SwitchInst, IndirectBrInst, SelectInst>(each);
    if (!chooses || isCompilersOwn(each) || isStrayConstant(each, sites)) continue;
    BranchSite& site = sites.emplace_back(BranchSite{&each});
    if (branch != nullptr) site.operand = lastOperandOf(sources, *branch);
    if (isa<SelectInst>(each)) site.operand.value = each.getOperand(0);
    locate(sources, site);
  }

  // Outside a macro, branches share a condition only if it is repeated, as in a fold.
  std::map<std::pair<const Tokens*, Phrase>, size_t> last;
  for (size_t index = sites.size(); index-- > 0;) {
    BranchSite& site = sites[index];
    site.whole = index;
    if (!site.condition) continue;
    const auto place = last.try_emplace({site.token->tokens, site.condition->phrase}, index).first;
    if (site.macro) site.whole = place->second;
  }
  return sites;
}

}  // namespace pathprof
