// What the commands say on standard error, and their exit statuses.
#pragma once

#include <string_view>
#include <vector>

#include <absl/status/status.h>

namespace pathprof {

struct Notice;

// Prints "command: message" as one line.
void warn(std::string_view command, std::string_view message);

void printNotices(std::string_view command, const std::vector<Notice>& notices);

// Prints the message and where to find help, and returns the exit status 2.
int usageError(std::string_view command, std::string_view message);

// Prints the error, if there is one, and returns the exit status: 0 or 1. Output that could not be
// written to standard output is an error too.
int finish(std::string_view command, const absl::Status& status);

}  // namespace pathprof
