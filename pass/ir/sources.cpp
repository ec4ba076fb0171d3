#include "pass/ir/sources.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

#include "pass/ir/path_map.h"

namespace pathprof {

using namespace llvm;

namespace {

std::unique_ptr<Tokens> readTokens(const DILocation& location) {
  if (location.getFile() == nullptr) return nullptr;
  const std::string path = PathMap::get().real(*location.getFile());
  if (!sys::fs::is_regular_file(path)) return nullptr;
  const auto text = MemoryBuffer::getFile(path);
  return text ? std::make_unique<Tokens>((*text)->getBuffer().str()) : nullptr;
}

}  // namespace

std::optional<SourceToken> Sources::tokenAt(const DILocation* location) {
  if (location == nullptr || location->getLine() == 0 || location->getColumn() == 0) {
    return std::nullopt;
  }
  const auto [place, added] = files_.try_emplace(location->getFile());
  if (added) place->second = readTokens(*location);
  if (place->second == nullptr) return std::nullopt;
  const auto index = place->second->at({location->getLine(), location->getColumn()});
  return index ? std::optional(SourceToken{place->second.get(), *index}) : std::nullopt;
}

bool Sources::isAtBrace(const DILocation& location) {
  const std::optional<SourceToken> token = tokenAt(&location);
  return token && token->tokens->isAny(token->index, {"{", "}"});
}

}  // namespace pathprof
