// Parses pathprof-merge's flags, shows its progress, and replaces its output.
#include "tools/cmd/merge/merge_command.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <ostream>

#include <CLI/CLI.hpp>
#include <absl/strings/str_cat.h>

#include "tools/base/text.h"
#include "tools/cli/diagnostics.h"
#include "tools/cli/flags.h"
#include "tools/cli/output_file.h"
#include "tools/cli/progress.h"
#include "tools/load/weighted_input.h"
#include "tools/merge/merge.h"
#include "tools/merge/merge_inputs.h"

namespace pathprof {
namespace {

constexpr const char* kCommand = "pathprof-merge";
constexpr unsigned kMaxJobs = 1024;

// Each job holds a sum of its own, and more than these seldom finish sooner.
constexpr unsigned kMaxDefaultJobs = 16;

constexpr const char* kFooter =
    R"(A merged profile reads as its inputs do together, and can be merged again: the
order and grouping of merges make no difference.

Examples:
  pathprof-merge -o default.profpb default.profpb   Compact a file in place
  pathprof-merge -o job.profpb ranks/               Sum a folder
  pathprof-merge -o mix.profpb --weight=3,web.profpb batch.profpb

Exit status: 0 if the output was written, 1 if not, 2 for wrong usage.)";

struct Request {
  std::string output;
  std::vector<std::string> paths;
  std::vector<std::string> weighted;
  std::vector<std::string> lists;
  MergeOptions options;
};

unsigned defaultJobs() {
  cpu_set_t cpus;
  if (sched_getaffinity(0, sizeof cpus, &cpus) != 0) return kMaxDefaultJobs;
  return std::min<unsigned>(CPU_COUNT(&cpus), kMaxDefaultJobs);
}

void addFlags(CLI::App& app, Request& request) {
  app.add_option("inputs", request.paths,
                 "Profiles, folders to search for them, or - for standard input")
      ->type_name("PATH");
  app.add_option("-o,--output", request.output,
                 "The file to write, which may be an input; - is standard output")
      ->type_name("FILE")
      ->required();
  app.add_option("--weight", request.weighted,
                 "An input whose counts and times are multiplied by N; repeatable")
      ->type_name("N,PATH")
      ->allow_extra_args(false);
  app.add_option("-f,--input-files", request.lists,
                 "A file that lists inputs, one PATH or N,PATH a line; - is standard input")
      ->type_name("LIST")
      ->allow_extra_args(false);
  request.options.jobs = defaultJobs();
  app.add_option("-j,--jobs", request.options.jobs,
                 "How many inputs to read at once (default: one for each CPU, up to 16)")
      ->type_name("N")
      ->check(CLI::Range(1U, kMaxJobs).description(""));
  app.add_flag("--newest", request.options.newest_only, "Drop each program's older builds");
  app.add_flag("--drop-traces", request.options.drop_traces,
               "Drop what PATHPROF_TRACE recorded, which cannot be summed");
  CLI::Option* strict =
      app.add_flag("--strict", request.options.strict, "Fail on anything unknown or damaged");
  app.add_flag("--skip-unreadable", request.options.skip_unreadable,
               "Go on past inputs that are missing, empty or not profiles")
      ->excludes(strict);
  app.footer(kFooter);
}

absl::StatusOr<Merged> mergeWithProgress(const std::vector<Source>& sources, MergeOptions options) {
  Progress progress(kCommand);
  options.progress = [&](size_t done, size_t inputs) {
    progress.say(absl::StrCat("read ", withCommas(done), " of ", counted(inputs, "file")));
  };
  return mergeProfiles(sources, options);
}

// When a profile is merged in place, its live files stay beside it, and would count twice if they
// were merged into it as well. So they are left out. Returns whether the output is one of the
// sources.
bool leaveLiveStateOfOutput(const std::string& output, std::vector<Source>& sources) {
  bool in_place = false;
  const std::string identity = identityOf(output);
  for (Source& source : sources) {
    if (output == "-" || identityOf(source.input->path) != identity) continue;
    source.live.clear();
    in_place = true;
  }
  return in_place;
}

uintmax_t sizeOf(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::file_size(path, ignored);
}

absl::Status merge(const Request& request, std::vector<Input> named) {
  for (const std::string& list : request.lists) {
    const absl::StatusOr<std::vector<Input>> listed = readInputList(list);
    if (!listed.ok()) return listed.status();
    named.insert(named.end(), listed->begin(), listed->end());
  }
  const absl::StatusOr<std::vector<Input>> inputs = expandFolders(named, request.output);
  if (!inputs.ok()) return inputs.status();
  std::vector<Source> sources = findSources(*inputs);
  const bool in_place = leaveLiveStateOfOutput(request.output, sources);
  const uintmax_t old_size = sizeOf(request.output);

  const absl::StatusOr<Merged> merged = mergeWithProgress(sources, request.options);
  if (!merged.ok()) return merged.status();
  printNotices(kCommand, merged->notices);

  absl::Status status = writeOutput(request.output, [&](std::ostream& out) {
    out << merged->bytes << std::flush;
    if (!in_place || sizeOf(request.output) == old_size) return absl::OkStatus();
    return absl::AbortedError(request.output +
                              ": a program wrote to it during the merge, so it was left as it is. "
                              "Merge it again");
  });
  if (status.ok() && isatty(STDERR_FILENO) != 0) {
    warn(kCommand, absl::StrCat("merged ", counted(merged->runs, "run"), " from ",
                                counted(sources.size(), "file"), " into ",
                                counted(merged->bytes.size(), "byte")));
  }
  return status;
}

}  // namespace

int runMerge(int argc, char** argv) {
  CLI::App app("Sum pathprof profiles into one compact file.", kCommand);
  Request request;
  addFlags(app, request);
  if (const std::optional<int> status = parseArguments(app, argc, argv)) return *status;

  std::vector<Input> named;
  named.reserve(request.paths.size() + request.weighted.size());
  for (const std::string& path : request.paths) named.push_back({.path = path});
  for (const std::string& text : request.weighted) {
    absl::StatusOr<Input> input = parseWeightedInput(text);
    if (!input.ok())
      return usageError(kCommand, absl::StrCat("--weight: ", input.status().message()));
    named.push_back(*std::move(input));
  }
  if (named.empty() && request.lists.empty()) return usageError(kCommand, "no input was named");
  if (request.output.empty()) return usageError(kCommand, "--output is empty");
  if (request.output == "-" && isatty(STDOUT_FILENO) != 0) {
    return usageError(kCommand, "a profile is binary: redirect standard output, or name a file");
  }
  return finish(kCommand, merge(request, std::move(named)));
}

}  // namespace pathprof
