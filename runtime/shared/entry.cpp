// What libpathprof-rt.so exports.
#include "runtime/abi/abi.h"

extern "C" [[gnu::visibility("hidden")]] const pathprof::abi::Runtime __pathprof_runtime;

extern "C" [[gnu::visibility("default")]] const pathprof::abi::Runtime*
__pathprof_shared_runtime() {
  return &__pathprof_runtime;
}
