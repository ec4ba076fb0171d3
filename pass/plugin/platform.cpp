#include "pass/plugin/platform.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include "pass/embedded/assembly.h"
#include "pass/target/processor.h"

namespace pathprof {

using namespace llvm;

namespace {

// Red Hat and SUSE name none. The rest are other C libraries, 32-bit pointers or signed ones. They
// are told by name, as each version of LLVM knows other ones.
constexpr StringLiteral kEnvironments[] = {"", "unknown", "gnu", "musl"};

}  // namespace

std::string whyUnsupported(const Triple& triple) {
  const Processor* processor = Processor::of(triple);
  const StringRef environment = triple.getEnvironmentName().rtrim("0123456789.");
  if (processor == nullptr || !triple.isOSLinux() || !is_contained(kEnvironments, environment)) {
    return "pathprof supports 64-bit Linux on x86-64 and AArch64, with glibc or musl; not "
           "instrumenting for " +
           triple.str();
  }
  if (assemblyFor(processor->name()) != nullptr) return "";
  return formatv(
      "this pathprof was built without the runtime for {0}; not instrumenting. Install "
      "libc6-dev-{1}-cross and build pathprof again",
      processor->name(), triple.isAArch64() ? "arm64" : "amd64");
}

}  // namespace pathprof
