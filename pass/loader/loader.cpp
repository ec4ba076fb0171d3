// libpathprof.so: opens the plugin that was built for the LLVM it finds itself in.
//
// A plugin for another version would crash the compiler, or silently never run. This file uses
// nothing of LLVM's, so it loads anywhere.
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The plugin returns a struct whose size depends on LLVM's version. With a destructor, this one is
// made in place for the outermost caller, so it serves for any size.
struct PluginInfo {
  ~PluginInfo() {}  // NOLINT(modernize-use-equals-default)
};

namespace {

using GetInfo = PluginInfo (*)();
GetInfo get_info;

// Returns 0 if it cannot be told.
unsigned hostVersion() {
  unsigned major = 0, minor = 0, patch = 0;
  if (void* get = dlsym(RTLD_DEFAULT, "LLVMGetVersion")) {
    reinterpret_cast<void (*)(unsigned*, unsigned*, unsigned*)>(get)(&major, &minor, &patch);
    return major;
  }
  Dl_info library;
  if (dladdr(dlsym(RTLD_DEFAULT, "LLVMContextCreate"), &library) == 0) return 0;
  const char* name = strstr(library.dli_fname, "libLLVM");
  return name == nullptr ? 0 : strtoul(name + strcspn(name, "0123456789"), nullptr, 10);
}

// A constructor, so that the plugin's options are known when the command line is parsed.
[[gnu::constructor]] void openPlugin() {
  Dl_info self;
  char folder[PATH_MAX] = ".";
  if (dladdr(static_cast<const void*>(&get_info), &self) != 0 &&
      realpath(self.dli_fname, folder) != nullptr) {
    *strrchr(folder, '/') = '\0';
  }
  const unsigned version = hostVersion();
  char path[PATH_MAX + 32];
  snprintf(path, sizeof path, "%s/libpathprof-llvm%u.so", folder, version);

  char compiler[32];
  snprintf(compiler, sizeof compiler, "clang-%u ", version);
  if (strstr(PATHPROF_COMPILERS " ", compiler) == nullptr && access(path, F_OK) != 0) {
    char host[32] = "an LLVM of unknown version";
    if (version != 0) snprintf(host, sizeof host, "LLVM %u", version);
    fprintf(stderr, "error: pathprof has no plugin for %s; use %s\n", host, PATHPROF_COMPILERS);
    _exit(1);
  }
  if (void* plugin = dlopen(path, RTLD_NOW)) {
    get_info = reinterpret_cast<GetInfo>(dlsym(plugin, "llvmGetPassPluginInfo"));
  }
  if (get_info == nullptr) {
    fprintf(stderr, "error: pathprof cannot load its plugin: %s\n", dlerror());
    _exit(1);
  }
}

}  // namespace

[[gnu::visibility("default")]] PluginInfo pluginInfo() asm("llvmGetPassPluginInfo");
PluginInfo pluginInfo() { return get_info(); }
