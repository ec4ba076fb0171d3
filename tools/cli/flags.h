// Command-line parsing that the commands share.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
class Option;
}  // namespace CLI

namespace pathprof {

struct DumpRange;
struct ReadOptions;
struct SourceMapping;

// --run, --all-runs, --dump and --strict.
void addReadFlags(CLI::App& app, ReadOptions& options);

// A flag whose value is a dump, or a range of them.
CLI::Option* addDumpFlag(CLI::App& app, const std::string& name, std::optional<DumpRange>& dumps,
                         const std::string& help);

// --raw-times.
void addRawTimesFlag(CLI::App& app, bool& raw_times);

// --source-map=OLD=NEW, which can be repeated.
void addSourceMapFlag(CLI::App& app, std::vector<SourceMapping>& map);

// Adds --version and the hidden --completion=bash|zsh, and parses. If that ends the command
// (--help, --version or wrong usage), it has printed what is due and returns the exit status. It
// also makes a closed pipe end the command quietly.
std::optional<int> parseArguments(CLI::App& app, int argc, char** argv);

}  // namespace pathprof
