#include "tools/cli/completion.h"

#include <vector>

#include <CLI/CLI.hpp>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/substitute.h>
#include <re2/re2.h>

namespace pathprof {
namespace {

struct Flag {
  std::string name;
  std::string help;
  bool takes_value = false;
  bool takes_file = false;
  bool repeats = false;
  std::string choices = {};  // With spaces between.
};

std::vector<Flag> flagsOf(const CLI::App& app) {
  std::vector<Flag> flags;
  for (const CLI::Option* option : app.get_options()) {
    if (option->get_group().empty()) continue;
    const std::string& help = option->get_description();
    Flag flag{"", help.substr(0, help.find('\n')), option->get_items_expected_max() > 0,
              RE2::PartialMatch(option->get_type_name(), "^(FILE|PATH|LIST)"),
              option->get_expected_max() > 1};
    RE2::PartialMatch(option->get_type_name(), R"(\{(.*)\})", &flag.choices);
    std::ranges::replace(flag.choices, ',', ' ');
    for (const auto& [dashes, names] :
         {std::pair("-", option->get_snames()), std::pair("--", option->get_lnames())}) {
      for (const std::string& name : names) {
        flag.name = dashes + name;
        flags.push_back(flag);
      }
    }
  }
  return flags;
}

// bash makes three words of "--sort=cpu". With no replies it offers files, unless told not to.
constexpr const char* kBashScript = R"(# bash completion for $0
_$1() {
  local word=$${COMP_WORDS[COMP_CWORD]} flag=$${COMP_WORDS[COMP_CWORD - 1]} words=
  if [[ $$word == = ]]; then
    word=
  elif [[ $$flag == = ]]; then
    flag=$${COMP_WORDS[COMP_CWORD - 2]}
  fi
  case $$flag in
$2    *) [[ $$word == -* ]] && words='$3' ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "$$words" -- "$$word")
  [[ $${COMPREPLY[0]-} != *= ]] || compopt -o nospace 2> /dev/null
  return 0
}
complete -o default -F _$1 $0
)";

}  // namespace

std::string bashCompletion(const CLI::App& app) {
  std::string cases;
  std::vector<std::string> words;
  for (const Flag& flag : flagsOf(app)) {
    if (flag.name.starts_with("--")) words.push_back(flag.name + (flag.takes_value ? "=" : ""));
    if (!flag.takes_value) continue;
    absl::StrAppend(&cases, "    ", flag.name, ") words='", flag.choices, "'",
                    flag.takes_file ? "" : "; compopt +o default 2> /dev/null", " ;;\n");
  }
  return absl::Substitute(kBashScript, app.get_name(),
                          absl::StrReplaceAll(app.get_name(), {{"-", "_"}}), cases,
                          absl::StrJoin(words, " "));
}

std::string zshCompletion(const CLI::App& app) {
  std::string script = "#compdef " + app.get_name() + "\n\n_arguments -S";
  for (const Flag& flag : flagsOf(app)) {
    const std::string help =
        absl::StrReplaceAll(flag.help, {{"'", "'\\''"}, {"[", "\\["}, {"]", "\\]"}, {":", "\\:"}});
    absl::StrAppend(&script, " \\\n  '", flag.repeats ? "*" : "", flag.name);
    if (flag.takes_value) script += flag.name.starts_with("--") ? "=" : "+";
    absl::StrAppend(&script, "[", help, "]");
    if (flag.takes_value) {
      absl::StrAppend(&script, ":value:",
                      flag.takes_file        ? "_files"
                      : flag.choices.empty() ? " "
                                             : "(" + flag.choices + ")");
    }
    script += "'";
  }
  return script + " \\\n  '*:profile:_files'\n";
}

}  // namespace pathprof
