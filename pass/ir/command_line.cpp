#include "pass/ir/command_line.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/StringSaver.h>

namespace pathprof {

using namespace llvm;

std::vector<std::string> commandLine() {
  const auto file = MemoryBuffer::getFileAsStream("/proc/self/cmdline");
  if (!file) return {};
  BumpPtrAllocator memory;
  SmallVector<const char*> arguments;
  for (const StringRef each : split((*file)->getBuffer(), '\0')) {
    arguments.push_back(StringSaver(memory).save(each).begin());
  }
  consumeError(
      cl::ExpansionContext(memory, cl::TokenizeGNUCommandLine).expandResponseFiles(arguments));
  return {arguments.begin(), arguments.end()};
}

}  // namespace pathprof
