// The stub and the runtime, as the assembly that the pass appends to the units that it instruments.
#pragma once

#include <string_view>

namespace pathprof {

struct EmbeddedAssembly {
  std::string_view processor;  // As a target's name begins: "x86_64" or "aarch64".
  const char* stub;
  const char* runtime;
};

// Null if pathprof was built without that processor.
const EmbeddedAssembly* assemblyFor(std::string_view processor);

// Whether it is for the processor that the plugin itself runs on.
bool isNative(const EmbeddedAssembly& assembly);

}  // namespace pathprof
