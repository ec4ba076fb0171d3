// The least that makes an ld.lld out of LLVM's archives.
#include <lld/Common/Driver.h>

LLD_HAS_DRIVER(elf)

int main(int argc, const char** argv) {
  return lld::lldMain(llvm::ArrayRef(argv, argc), llvm::outs(), llvm::errs(),
                      {{lld::Gnu, &lld::elf::link}})
      .retCode;
}
