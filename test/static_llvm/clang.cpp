// The least that makes a clang of LLVM 19's archives: a driver that runs itself as the compiler.
#include <clang/Driver/Compilation.h>
#include <clang/Driver/Driver.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/FrontendTool/Utils.h>

#include <llvm/Support/TargetSelect.h>
#include <llvm/TargetParser/Host.h>

int main(int argc, const char** argv) {
  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmPrinter();
  llvm::InitializeNativeTargetAsmParser();
  const llvm::ArrayRef arguments(argv, argc);
  const auto diagnostics = clang::CompilerInstance::createDiagnostics(new clang::DiagnosticOptions);
  if (argc > 1 && llvm::StringRef(argv[1]) == "-cc1") {
    clang::CompilerInstance compiler;
    clang::CompilerInvocation::CreateFromArgs(compiler.getInvocation(), arguments.drop_front(2),
                                              *diagnostics);
    compiler.createDiagnostics();
    return clang::ExecuteCompilerInvocation(&compiler) ? 0 : 1;
  }
  clang::driver::Driver driver(argv[0], llvm::sys::getDefaultTargetTriple(), *diagnostics);
  llvm::SmallVector<std::pair<int, const clang::driver::Command*>> failures;
  const std::unique_ptr<clang::driver::Compilation> work(driver.BuildCompilation(arguments));
  driver.ExecuteCompilation(*work, failures);
  return failures.empty() && !diagnostics->hasErrorOccurred() ? 0 : 1;
}
