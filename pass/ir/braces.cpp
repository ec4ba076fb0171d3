#include "pass/ir/braces.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

namespace pathprof {

using namespace llvm;

bool Braces::isAt(const DILocation& location) {
  if (location.getLine() == 0 || location.getColumn() == 0) return false;
  const auto [place, added] = buffers_.try_emplace(location.getFile());
  if (added) {
    SmallString<256> path;
    if (sys::path::is_relative(location.getFilename())) path = location.getDirectory();
    sys::path::append(path, location.getFilename());
    if (!sys::fs::is_regular_file(path)) return false;
    auto text = MemoryBuffer::getFile(path);
    if (text) place->second = sources_.AddNewSourceBuffer(std::move(*text), SMLoc());
  }
  if (place->second == 0) return false;
  const SMLoc at =
      sources_.FindLocForLineAndColumn(place->second, location.getLine(), location.getColumn());
  return at.isValid() && (*at.getPointer() == '}' || *at.getPointer() == '{');
}

}  // namespace pathprof
