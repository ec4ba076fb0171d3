// libpathprof.so: opens the plugin that was built for the LLVM it finds itself in.
//
// A plugin for another version would crash the compiler, or silently never run. This file's
// references to LLVM are all weak, so it loads anywhere.
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <string>

// A clang or an lld that is linked statically, as LLVM's own releases are, holds only the parts of
// LLVM that it uses. The first function is not among them.
extern "C" [[gnu::weak]] void LLVMGetVersion(unsigned* major, unsigned* minor, unsigned* patch);
namespace clang {
[[gnu::weak]] std::string getClangFullVersion();
}
namespace lld {
[[gnu::weak]] std::string getLLDVersion();
}

// Every host has these. The second one's symbol depends on the C++ library.
namespace llvm {
[[gnu::weak]] void errs();
namespace sys {
[[gnu::weak]] std::string getDefaultTargetTriple();
}
}  // namespace llvm

// The plugin returns a struct whose size depends on LLVM's version. With a destructor, this one is
// made in place for the outermost caller, so it serves for any size.
struct PluginInfo {
  ~PluginInfo() {}  // NOLINT(modernize-use-equals-default)
};

namespace {

using GetInfo = PluginInfo (*)();
GetInfo get_info;

// LLVM keeps its ABI within one of these. A snapshot from before a release has the minor version 0.
struct Version {
  unsigned major, minor;
};

constexpr Version kBuiltFor[] = {PATHPROF_LLVM_RELEASES};

[[noreturn]] void stop(const std::string& why) {
  fprintf(stderr, "error: pathprof %s\n", why.c_str());
  _exit(1);
}

// A vendor's name may come before `label`.
Version versionAfter(const std::string& label, const std::string& text) {
  const size_t at = text.find(label);
  if (at == std::string::npos) return {};
  char* end = nullptr;
  const unsigned major = strtoul(text.c_str() + at + label.size(), &end, 10);
  return {major, *end == '.' ? static_cast<unsigned>(strtoul(end + 1, nullptr, 10)) : 0};
}

// It is 0 if it cannot be told.
Version hostVersion() {
  if (LLVMGetVersion != nullptr) {
    Version version = {};
    LLVMGetVersion(&version.major, &version.minor, nullptr);
    return version;
  }
  if (clang::getClangFullVersion != nullptr) {
    return versionAfter("clang version ", clang::getClangFullVersion());
  }
  return lld::getLLDVersion != nullptr ? versionAfter("LLD ", lld::getLLDVersion()) : Version{};
}

void checkHost() {
  if (llvm::errs == nullptr) {
    stop(
        "cannot work in this build of LLVM, which exports nothing to plugins; "
        "use " PATHPROF_COMPILERS);
  }
  if (llvm::sys::getDefaultTargetTriple == nullptr) {
    stop(
        "cannot work in this build of LLVM, which has another C++ library than pathprof has; use "
        "a distribution's " PATHPROF_COMPILERS);
  }
}

void checkVersion(Version host, const std::string& plugin) {
  std::string name = "LLVM " + std::to_string(host.major);
  // A plugin can also be added from another build of this release.
  bool has_plugin = access(plugin.c_str(), F_OK) == 0;
  for (const Version each : kBuiltFor) {
    if (each.major != host.major) continue;
    has_plugin = each.minor == host.minor;
    name += "." + std::to_string(host.minor) + ", only for " + std::to_string(each.major) + "." +
            std::to_string(each.minor);
  }
  if (has_plugin) return;
  stop("has no plugin for " + (host.major != 0 ? name : "an LLVM of unknown version") +
       "; use " PATHPROF_COMPILERS);
}

std::string ownFolder() {
  Dl_info self;
  char path[PATH_MAX];
  if (dladdr(static_cast<const void*>(&get_info), &self) == 0 ||
      realpath(self.dli_fname, path) == nullptr) {
    return ".";
  }
  return {path, strrchr(path, '/')};
}

// A constructor, so that the plugin's options are known when the command line is parsed.
[[gnu::constructor]] void openPlugin() {
  checkHost();
  const Version host = hostVersion();
  const std::string major = std::to_string(host.major);
  const std::string path = ownFolder() + "/libpathprof-llvm" + major + ".so";
  checkVersion(host, path);
  if (void* plugin = dlopen(path.c_str(), RTLD_NOW)) {
    get_info = reinterpret_cast<GetInfo>(dlsym(plugin, "llvmGetPassPluginInfo"));
  }
  if (get_info != nullptr) return;
  const std::string error = dlerror();
  if (error.find("undefined symbol") == std::string::npos) stop("cannot load its plugin: " + error);
  stop("was built against an LLVM " + major + " with other options, such as assertions; build it " +
       "with -DLLVM_" + major + "_CONFIG naming this one's llvm-config (" + error + ")");
}

}  // namespace

[[gnu::visibility("default")]] PluginInfo pluginInfo() asm("llvmGetPassPluginInfo");
PluginInfo pluginInfo() { return get_info(); }
