#include "tools/cli/flags.h"

#include <csignal>
#include <memory>
#include <string>

#include <CLI/CLI.hpp>

#include "tools/cli/completion.h"
#include "tools/cli/diagnostics.h"
#include "tools/load/load.h"
#include "tools/model/source_text.h"

namespace pathprof {
namespace {

// CLI11 lists each flag that another excludes, which would bury the help.
class Formatter : public CLI::Formatter {
 public:
  std::string make_option_opts(const CLI::Option* option) const override {
    if (option->get_items_expected_max() == 0 || option->get_positional()) return "";
    // The values that a check allows follow a colon. They are for the completions.
    const std::string type = option->get_type_name();
    return "=" + type.substr(0, type.find(':')) + (option->get_required() ? " (required)" : "");
  }
};

}  // namespace

CLI::Option* addDumpFlag(CLI::App& app, const std::string& name, std::optional<DumpRange>& dumps,
                         const std::string& help) {
  const auto parse = [name, &dumps](const std::string& text) {
    dumps = parseDumpRange(text);
    if (dumps) return;
    throw CLI::ValidationError(
        name, "expected a number from 1 or from -1, or a range such as 2..4, but got " + text);
  };
  return app.add_option_function<std::string>(name, parse, help)->type_name("N");
}

void addReadFlags(CLI::App& app, ReadOptions& options) {
  const std::string group = "Choosing runs";
  CLI::Option* run =
      app.add_option_function<int64_t>(
             "--run", [&options](int64_t number) { options.run = number; },
             "Use only this run, as pathprof-show --runs numbers them; -1 is the last")
          ->type_name("N")
          ->group(group);
  app.add_flag("--all-runs", options.all_runs,
               "Use older builds too, not just each program's newest")
      ->excludes(run)
      ->group(group);
  addDumpFlag(app, "--dump", options.dumps,
              "Use only this pathprof_dump() of each run, or a range such as 2..4; -1 is the last")
      ->group(group);
  app.add_flag("--strict", options.strict, "Fail on anything unknown or damaged")->group(group);
}

void addRawTimesFlag(CLI::App& app, bool& raw_times) {
  app.add_flag("--raw-times", raw_times, "Leave the probes' cost in each function's self time");
}

void addSourceMapFlag(CLI::App& app, std::vector<SourceMapping>& map) {
  const auto add = [&map](const std::vector<std::string>& values) {
    for (const std::string& value : values) {
      const size_t equals = value.find('=');
      if (equals == 0 || equals == std::string::npos) {
        throw CLI::ValidationError("--source-map", "expected OLD=NEW, but got " + value);
      }
      map.push_back({value.substr(0, equals), value.substr(equals + 1)});
    }
  };
  app.add_option_function<std::vector<std::string>>(
         "--source-map", add, "Sources that were compiled under OLD are now under NEW; repeatable")
      ->type_name("OLD=NEW")
      ->allow_extra_args(false);
}

std::optional<int> parseArguments(CLI::App& app, int argc, char** argv) {
  std::signal(SIGPIPE, SIG_DFL);
  app.formatter(std::make_shared<Formatter>());
  app.set_version_flag("--version", app.get_name() + " " PATHPROF_VERSION,
                       "Print the version and exit");
  const auto complete = [&app](const std::string& shell) {
    throw CLI::CallForVersion(shell == "bash" ? bashCompletion(app) : zshCompletion(app), 0);
  };
  app.add_option_function<std::string>("--completion", complete)
      ->check(CLI::IsMember({"bash", "zsh"}))
      ->group("");
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    return usageError(app.get_name(), error.what());
  }
  return std::nullopt;
}

}  // namespace pathprof
