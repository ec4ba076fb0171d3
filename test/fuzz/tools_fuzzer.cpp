// Fuzzes every view and export, the merge and the diff. It is broad, and so slow.
#include <cstddef>
#include <cstdint>

#include "test/fuzz/exercise.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  pathprof::exerciseTools({reinterpret_cast<const char*>(data), size});
  return 0;
}
