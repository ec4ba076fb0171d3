#include "pass/embedded/assembly.h"

#define PATHPROF_EMBED(part, processor)                                                           \
  asm(".pushsection .rodata\npathprof_" #part "_" #processor ": .incbin \"" PATHPROF_ASSEMBLY_DIR \
      "/" #part "." #processor ".s\"\n.byte 0\n.popsection");                                     \
  extern "C" [[gnu::visibility("hidden")]] const char pathprof_##part##_##processor[];

// The build defines PATHPROF_PROCESSORS as X(name) for each, with the host's first.
#define X(processor) PATHPROF_EMBED(stub, processor) PATHPROF_EMBED(runtime, processor)
PATHPROF_PROCESSORS
#undef X

namespace pathprof {
namespace {

#define X(processor) {#processor, pathprof_stub_##processor, pathprof_runtime_##processor},
constexpr EmbeddedAssembly kAll[] = {PATHPROF_PROCESSORS};
#undef X

}  // namespace

const EmbeddedAssembly* assemblyFor(std::string_view processor) {
  for (const EmbeddedAssembly& each : kAll) {
    if (each.processor == processor) return &each;
  }
  return nullptr;
}

bool isNative(const EmbeddedAssembly& assembly) { return &assembly == &kAll[0]; }

}  // namespace pathprof
