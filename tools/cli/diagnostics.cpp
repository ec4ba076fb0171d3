#include "tools/cli/diagnostics.h"

#include <cerrno>
#include <cstring>
#include <iostream>
#include <string>

#include "tools/base/text.h"
#include "tools/format/notice.h"

namespace pathprof {

void warn(std::string_view command, std::string_view message) {
  std::cerr << command << ": " << printable(message) << '\n';
}

void printNotices(std::string_view command, const std::vector<Notice>& notices) {
  for (const Notice& notice : notices) warn(command, notice.text);
}

int usageError(std::string_view command, std::string_view message) {
  warn(command, message);
  std::cerr << "Try '" << command << " --help'.\n";
  return 2;
}

int finish(std::string_view command, const absl::Status& status) {
  if (!status.ok()) {
    warn(command, std::string(status.message()));
    return 1;
  }
  if (!std::cout.flush()) {
    warn(command, std::string("cannot write to standard output: ") + std::strerror(errno));
    return 1;
  }
  return 0;
}

}  // namespace pathprof
