#include "tools/format/ending.h"

#include <cstring>

#include <absl/strings/str_cat.h>

#include "proto/profile.pb.h"

namespace pathprof {

std::string describeEnding(int kind, int code) {
  switch (kind) {
    case proto::Ending::EXIT:
      return absl::StrCat("exit ", code);
    case proto::Ending::EXIT_UNSEEN:
      return "exit (status unknown)";
    case proto::Ending::IMMEDIATE_EXIT:
      return absl::StrCat("_exit ", code);
    case proto::Ending::QUICK_EXIT:
      return "quick_exit";
    case proto::Ending::SIGNAL: {
      const char* name = sigabbrev_np(code);
      return absl::StrCat("signal ", code, name != nullptr ? absl::StrCat(" (SIG", name, ")") : "");
    }
    case proto::Ending::EXEC:
      return "exec";
    case proto::Ending::DUMP:
      return "dump";
    case proto::Ending::RUNNING:
      return "still running";
    case proto::Ending::KILLED:
      return "killed";
    default:
      return "unknown ending";
  }
}

}  // namespace pathprof
