// Parses pathprof-diff's flags, loads the two sides, and reports on them.
#include "tools/cmd/diff/diff_command.h"

#include <climits>
#include <cmath>
#include <iostream>
#include <map>

#include <CLI/CLI.hpp>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/strip.h>

#include "tools/base/text.h"
#include "tools/cli/diagnostics.h"
#include "tools/cli/flags.h"
#include "tools/cli/output_file.h"
#include "tools/compare/diff_report.h"
#include "tools/load/load.h"
#include "tools/report/html/diff_page.h"
#include "tools/report/json/diff_json.h"
#include "tools/report/text/diff_text.h"

namespace pathprof {
namespace {

constexpr const char* kCommand = "pathprof-diff";
constexpr int kGateFailed = 3;

constexpr const char* kFooter =
    R"(Functions are matched by name, and paths by the decisions that they take in the
source, so the builds may differ.

Examples:
  pathprof-diff                        The last two builds in default.profpb
  pathprof-diff main.profpb branch.profpb
  pathprof-diff --fail-above=5 main.profpb branch.profpb

Exit status: 0 with a report, 1 where none could be made, 2 for wrong usage, and
3 with a report in which something grew by more than --fail-above.)";

struct Request {
  std::string old_path = "default.profpb";
  std::optional<std::string> new_path;
  bool strict = false;
  bool raw_times = false;
  bool json = false;
  std::optional<std::string> html;
  size_t top = 10;
  CompareOptions compare;
  bool gated = false;
  Gate gate;
};

CLI::Option* addPercentOption(CLI::App& app, const std::string& name, double& percent,
                              const std::string& help) {
  const auto parse = [name, &percent](const std::string& text) {
    if (!absl::SimpleAtod(absl::StripSuffix(text, "%"), &percent) || !std::isfinite(percent) ||
        percent < 0) {
      throw CLI::ValidationError(name, "expected a percentage from 0, but got " + text);
    }
  };
  return app.add_option_function<std::string>(name, parse, help)->type_name("PERCENT");
}

void addGateFlags(CLI::App& app, Request& request) {
  static const std::map<std::string, Gate::On> figures = {
      {"counts", Gate::On::kCounts}, {"time", Gate::On::kTime}, {"cpu", Gate::On::kCpu}};
  const std::string group = "Regression gate";
  CLI::Option* above =
      addPercentOption(app, "--fail-above", request.gate.percent,
                       "Exit with 3 if the whole profile, or a function, grew by more than this")
          ->each([&](const std::string&) { request.gated = true; })
          ->group(group);
  app.add_option_function<std::string>(
         "--fail-on", [&](const std::string& name) { request.gate.on = figures.at(name); },
         "What must not grow: counts (calls and instructions; the default), time or cpu")
      ->check(CLI::IsMember(figures).description(""))
      ->type_name("WHAT")
      ->needs(above)
      ->group(group);
  addPercentOption(app, "--min-share", request.gate.min_share,
                   "Judge a function only if it grew by this much of the whole (default: 1)")
      ->needs(above)
      ->group(group);
}

void addFlags(CLI::App& app, Request& request) {
  app.add_option("old", request.old_path,
                 "The older profile or, alone, one with two builds (default: default.profpb)")
      ->type_name("FILE");
  app.add_option_function<std::string>(
         "new", [&](const std::string& path) { request.new_path = path; }, "The newer profile")
      ->type_name("FILE");
  CLI::Option* json = app.add_flag("--json", request.json, "Print every change as one JSON object");
  CLI::Option* html =
      app.add_option("--html", request.html, "Write a differential flame graph to FILE")
          ->type_name("FILE")
          ->excludes(json);
  app.add_option("--top", request.top, "How many changes of each kind to show (default: 10)")
      ->check(CLI::Range(1, INT_MAX).description(""))
      ->type_name("N")
      ->excludes(json, html);
  app.add_flag("--sums", request.compare.sums,
               "Compare sums, not means, where the sides have different numbers of runs");
  addRawTimesFlag(app, request.raw_times);
  addSystemFlag(app, request.compare.paths.decisions.show_system);
  addSourceMapFlag(app, request.compare.paths.source.map);
  app.add_flag("--strict", request.strict, "Fail on anything unknown or damaged");
  addGateFlags(app, request);
  app.footer(kFooter);
}

absl::StatusOr<BuildPair> loadSides(const Request& request) {
  if (!request.new_path) return loadLastTwoBuilds({.path = request.old_path}, request.strict);
  const ReadOptions options{.strict = request.strict, .run = std::nullopt};
  absl::StatusOr<Recording> older = loadRecording({{.path = request.old_path}}, options);
  if (!older.ok()) return older.status();
  absl::StatusOr<Recording> newer = loadRecording({{.path = *request.new_path}}, options);
  if (!newer.ok()) return newer.status();
  return BuildPair{*std::move(older), *std::move(newer)};
}

// Whether some times can be corrected and others cannot.
bool mixesFormats(const BuildPair& sides) {
  bool has_first = false;
  bool has_later = false;
  for (const Recording* side : {&sides.older, &sides.newer}) {
    for (const RecordedThread& thread : side->threads) {
      if (!thread.contexts.empty()) (thread.isOfFirstFormat() ? has_first : has_later) = true;
    }
  }
  return has_first && has_later;
}

Profile profileOf(Recording recording, const std::string& side, bool raw_times) {
  for (const Notice& notice : recording.notices) warn(kCommand, side + ": " + notice.text);
  return buildProfile(std::move(recording), {nullptr, raw_times});
}

absl::Status writePage(const Request& request, const DiffReport& report) {
  const std::string old_label = request.new_path ? request.old_path : "older build";
  const std::string new_label = request.new_path.value_or("newest build");
  return writeOutput(*request.html, [&](std::ostream& page) {
    page << htmlComparison({report.before, toUtf8(old_label)}, {report.after, toUtf8(new_label)},
                           report.comparison);
    return absl::OkStatus();
  });
}

// Returns how many figures failed the gate.
absl::StatusOr<size_t> diff(const Request& request) {
  absl::StatusOr<BuildPair> sides = loadSides(request);
  if (!sides.ok()) return sides.status();
  const bool mixed = mixesFormats(*sides);
  const Profile before = profileOf(std::move(sides->older), "old", request.raw_times || mixed);
  const Profile after = profileOf(std::move(sides->newer), "new", request.raw_times || mixed);
  if (mixed) {
    warn(kCommand,
         "a profile of format 1.0 does not say what its probes cost, so both sides have raw times. "
         "The two releases' probes differ, which can show as a change in short functions");
  }
  if (before.summary.modes != after.summary.modes) {
    warn(kCommand, "the two were built in different modes, whose overheads and counts differ");
  }

  const Comparison comparison = compareProfiles(before, after, request.compare);
  DiffReport report{before, after, comparison};
  if (request.gated) {
    absl::StatusOr<std::vector<Regression>> regressions = findRegressions(comparison, request.gate);
    if (!regressions.ok()) return regressions.status();
    report.gate = request.gate;
    report.regressions = *std::move(regressions);
  }
  if (request.html) {
    if (absl::Status status = writePage(request, report); !status.ok()) return status;
  } else if (request.json) {
    printDiffJson(report, std::cout);
  } else {
    printDiffText(report, request.top, standardOutputTerminal(), std::cout);
  }
  return report.regressions.size();
}

}  // namespace

int runDiff(int argc, char** argv) {
  CLI::App app("Rank what changed between two profiles: time, calls and path mix.", kCommand);
  Request request;
  addFlags(app, request);
  if (const std::optional<int> status = parseArguments(app, argc, argv)) return *status;
  if (request.old_path == "-" && request.new_path == "-") {
    return usageError(kCommand, "standard input can be only one of the two profiles");
  }
  const std::string problem = overwriteProblem(
      request.html.value_or(""), {{request.old_path}, {request.new_path.value_or("")}});
  if (!problem.empty()) return usageError(kCommand, problem);

  const absl::StatusOr<size_t> failures = diff(request);
  const int status = finish(kCommand, failures.status());
  if (status != 0 || *failures == 0) return status;
  warn(kCommand, absl::StrCat(counted(*failures, "figure"), " grew by more than ",
                              request.gate.percent, "%"));
  return kGateFailed;
}

}  // namespace pathprof
