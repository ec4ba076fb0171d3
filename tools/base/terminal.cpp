#include "tools/base/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdlib>
#include <string>
#include <string_view>

#include <re2/re2.h>

namespace pathprof {
namespace {

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

// There is no way to ask, and a terminal that does not know them may print them. So this goes by
// the variables that those which do know them set. FORCE_HYPERLINK is the convention for the rest.
bool hasHyperlinks() {
  if (const std::string_view forced = variable("FORCE_HYPERLINK"); !forced.empty()) {
    return forced != "0";
  }
  static const RE2 programs("iTerm.app|WezTerm|vscode|ghostty");
  static const RE2 terminals("xterm-kitty|xterm-ghostty|alacritty|foot|wezterm");
  const std::string term(variable("TERM"));
  if (RE2::PartialMatch(term, "^(dumb|screen|tmux)")) return false;
  return RE2::FullMatch(std::string(variable("TERM_PROGRAM")), programs) ||
         RE2::FullMatch(term, terminals) || !variable("VTE_VERSION").empty() ||
         !variable("WT_SESSION").empty();
}

}  // namespace

Terminal standardOutputTerminal() {
  winsize size{};
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0) return {};
  return {true, variable("NO_COLOR").empty() && variable("TERM") != "dumb", size.ws_col,
          size.ws_row, hasHyperlinks()};
}

}  // namespace pathprof
