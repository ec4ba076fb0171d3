#include "pass/plugin/blind_cache.h"

#include <dlfcn.h>
#include <unistd.h>

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/WithColor.h>

#include "pass/ir/command_line.h"
#include "pass/lower/unit_globals.h"

namespace pathprof {

using namespace llvm;

void warnOfBlindCache(const Module& module) {
  SmallString<256> parent;
  if (!definesMain(module) || sys::fs::real_path("/proc/" + Twine(getppid()) + "/exe", parent))
    return;
  const StringRef cache = sys::path::filename(parent);
  if (cache != "ccache" && cache != "sccache") return;
  const auto is_hashed = [](StringRef argument) {
    argument.consume_front("-fplugin=");
    return sys::path::filename(argument).starts_with("libpathprof") && sys::fs::exists(argument);
  };
  if (any_of(commandLine(), is_hashed)) return;
  Dl_info plugin = {};
  dladdr(reinterpret_cast<void*>(&warnOfBlindCache), &plugin);
  WithColor::warning() << "pathprof: " << cache
                       << " would keep these objects after an upgrade of pathprof; add -fplugin="
                       << sys::path::parent_path(plugin.dli_fname)
                       << "/libpathprof.so, or compile with pathprof-cc\n";
}

}  // namespace pathprof
