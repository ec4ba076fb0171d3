// Has libFuzzer change a profile field by field.
#include <algorithm>
#include <cstring>

#include "test/fuzz/fuzz_input.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size,
                                          unsigned seed) {
  const std::string mutated =
      pathprof::mutateProfile({reinterpret_cast<char*>(data), size}, seed, [](std::string& bytes) {
        constexpr size_t kRoomToGrow = 32;
        const size_t old_size = bytes.size();
        bytes.resize(old_size + kRoomToGrow);
        bytes.resize(
            LLVMFuzzerMutate(reinterpret_cast<uint8_t*>(bytes.data()), old_size, bytes.size()));
      });
  size = std::min(mutated.size(), max_size);
  std::memcpy(data, mutated.data(), size);
  return size;
}
