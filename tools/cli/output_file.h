// Writes a command's output so that a failure leaves the old file as it was.
#pragma once

#include <functional>
#include <iosfwd>
#include <string>
#include <vector>

#include <absl/status/status.h>

namespace pathprof {

struct Input;

// Why a report must not replace `path`, or nothing. `--html a.profpb` would otherwise destroy the
// profile that it was meant to read.
std::string overwriteProblem(const std::string& path, const std::vector<Input>& inputs);

// Has `write` fill a new file, which replaces `path` only once it is whole. A symbolic link is
// followed, and the old file's permissions are kept. "-" or an empty path is standard output, and
// a device or a pipe is written in place.
absl::Status writeOutput(const std::string& path,
                         const std::function<absl::Status(std::ostream&)>& write);

}  // namespace pathprof
