// Gets a fuzzer's changes past the checksum, zstd and protobuf's lengths.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace pathprof {

// Frames the packets of `input` as whole runs, with their descriptions packed. It gives nothing if
// a description has more counters than a fuzzer has memory for, though the reader allows them.
std::optional<std::string> repairProfile(std::string_view input);

// Changes, drops or repeats one field at any depth, and unpacks what it passes through.
// `mutate_bytes` changes a string that is no message.
std::string mutateProfile(std::string_view input, uint32_t seed,
                          const std::function<void(std::string&)>& mutate_bytes);

}  // namespace pathprof
