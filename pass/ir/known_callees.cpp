#include "pass/ir/known_callees.h"

namespace pathprof {

using namespace llvm;

namespace {

constexpr StringLiteral kFramesAttribute = "pathprof-frames";
constexpr StringLiteral kNameAttribute = "pathprof-name";

std::optional<uint64_t> statedNumber(const Function& function, StringRef attribute) {
  uint64_t number = 0;
  const StringRef text = function.getFnAttribute(attribute).getValueAsString();
  return text.getAsInteger(10, number) ? std::nullopt : std::optional(number);
}

}  // namespace

Frames framesOf(const Settings& settings) {
  return settings.hasTimers() ? Frames::kTimers
         : settings.isLight() ? Frames::kPolls
                              : Frames::kNone;
}

void stateFrames(Function& function, Frames frames) {
  function.addFnAttr(kFramesAttribute, std::to_string(static_cast<int>(frames)));
}

std::optional<Frames> statedFrames(const Function& function) {
  const std::optional<uint64_t> number = statedNumber(function, kFramesAttribute);
  return number ? std::optional(static_cast<Frames>(*number)) : std::nullopt;
}

void stateNameHash(Function& function, uint64_t hash) {
  function.addFnAttr(kNameAttribute, std::to_string(hash));
}

uint64_t statedNameHash(const Function& function) {
  return statedNumber(function, kNameAttribute).value_or(0);
}

bool needsNoLibraryFrame(const Unit& unit, const GlobalValue& callee) {
  const auto* target = dyn_cast_or_null<Function>(callee.getAliaseeObject());
  if (target == nullptr || isa<GlobalIFunc>(callee) || callee.hasWeakAnyLinkage()) return false;
  if (target->getParent() == &unit.module() && !target->isDeclarationForLinker()) return true;
  // The loader may put another function in place of one that is not local to this file. Of those
  // with no frame, only static ones say so, and their callers came from their own unit.
  const std::optional<Frames> frames = statedFrames(*target);
  return callee.isDSOLocal() && (frames == framesOf(unit.settings()) || frames == Frames::kNone);
}

}  // namespace pathprof
