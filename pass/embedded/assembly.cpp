#include "pass/embedded/assembly.h"

#define PATHPROF_EMBED(name, file)                                                 \
  asm(".pushsection .rodata\n" #name ": .incbin \"" PATHPROF_ASSEMBLY_DIR "/" file \
      "\"\n.byte 0\n"                                                              \
      ".popsection");                                                              \
  extern "C" [[gnu::visibility("hidden")]] const char(name)[]

PATHPROF_EMBED(pathprof_stub_assembly, "stub.s");
PATHPROF_EMBED(pathprof_runtime_assembly, "runtime.s");

namespace pathprof {

const char* stubAssembly() { return pathprof_stub_assembly; }
const char* runtimeAssembly() { return pathprof_runtime_assembly; }

}  // namespace pathprof
