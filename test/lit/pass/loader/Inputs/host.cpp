// Stands for a statically linked clang or lld, as far as the loader can see.
#include <dlfcn.h>

#include <string>

namespace llvm {
void errs() {}
namespace sys {
std::string getDefaultTargetTriple() { return ""; }
}  // namespace sys
}  // namespace llvm

const char* version;

#ifdef LINKER
namespace lld {
std::string getLLDVersion() { return version; }
}  // namespace lld
#else
namespace clang {
std::string getClangFullVersion() { return version; }
}  // namespace clang
#endif

int main(int /*argc*/, char** argv) {
  version = argv[2];
  return dlopen(argv[1], RTLD_NOW) == nullptr;
}
