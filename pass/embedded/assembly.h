// The stub and the runtime, as the assembly that the pass appends to the units that it instruments.
#pragma once

namespace pathprof {

const char* stubAssembly();
const char* runtimeAssembly();

}  // namespace pathprof
