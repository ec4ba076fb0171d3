#include "tools/cli/pager.h"

#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <sstream>

#include "tools/base/terminal.h"

namespace pathprof {
namespace {

// Returns false if the pager could not be run.
bool page(std::string_view text) {
  constexpr int kCannotRun = 126;  // The shell's statuses from here on, but for signals.
  const char* pager = std::getenv("PAGER");
  if (pager != nullptr && *pager == '\0') return false;
  setenv("LESS", "FRX", /*replace=*/0);  // R lets colours and hyperlinks through.
  FILE* pipe = popen(pager != nullptr ? pager : "less", "w");  // NOLINT(bugprone-command-processor)
  if (pipe == nullptr) return false;

  // The reader may quit before the end, and Ctrl-C is for the pager.
  const auto on_broken_pipe = std::signal(SIGPIPE, SIG_IGN);
  const auto on_interrupt = std::signal(SIGINT, SIG_IGN);
  std::fwrite(text.data(), 1, text.size(), pipe);
  const int status = pclose(pipe);
  std::signal(SIGINT, on_interrupt);
  std::signal(SIGPIPE, on_broken_pipe);
  return !WIFEXITED(status) || (WEXITSTATUS(status) & ~1) != kCannotRun;
}

}  // namespace

absl::Status writePaged(bool may_page, const std::function<absl::Status(std::ostream&)>& write) {
  const Terminal terminal = standardOutputTerminal();
  if (!terminal.interactive) return write(std::cout);
  std::ostringstream out;
  absl::Status status = write(out);
  const size_t lines = std::ranges::count(out.view(), '\n');
  const bool fits = terminal.rows == 0 || lines < terminal.rows;
  if (fits || !may_page || !page(out.view())) std::cout << out.view();
  return status;
}

}  // namespace pathprof
