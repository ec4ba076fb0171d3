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
#include "tools/cli/pager.h"
#include "tools/cli/progress.h"
#include "tools/cli/shape_flags.h"
#include "tools/compare/diff_report.h"
#include "tools/compare/latency_change.h"
#include "tools/load/load.h"
#include "tools/report/html/diff_page.h"
#include "tools/report/json/diff_json.h"
#include "tools/report/text/diff_text.h"
#include "tools/shape/system_frames.h"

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
  std::optional<DumpRange> old_dumps;
  std::optional<DumpRange> new_dumps;
  bool strict = false;
  bool raw_times = false;
  bool json = false;
  bool full_names = false;
  bool no_pager = false;
  ShapeRequest shaping;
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
  std::map<std::string, std::pair<Gate::On, Change Figures::*>> figures = {
      {"counts", {Gate::On::kCounts, {}}},
      {"time", {Gate::On::kTime, {}}},
      {"cpu", {Gate::On::kCpu, {}}}};
  for (const LatencyFigure& each : kLatencyFigures) {
    figures[each.name] = {Gate::On::kLatency, each.figure};
  }
  const std::string group = "Regression gate";
  CLI::Option* above =
      addPercentOption(app, "--fail-above", request.gate.percent,
                       "Exit with 3 if the whole profile, or a function, grew by more than this")
          ->each([&](const std::string&) { request.gated = true; })
          ->group(group);
  app.add_option_function<std::string>(
         "--fail-on",
         [&gate = request.gate, figures](const std::string& name) {
           std::tie(gate.on, gate.latency) = figures.at(name);
         },
         "What must not grow: counts (calls and instructions; the default), time or cpu;\n"
         "or the latency p50, p90, p99, p999 or max")
      ->check(CLI::IsMember(figures))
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
  addDumpFlag(app, "--old-dump", request.old_dumps,
              "Use only this dump of the old side. With one file, both sides are its newest build");
  addDumpFlag(app, "--new-dump", request.new_dumps, "Likewise for the new side");
  addRawTimesFlag(app, request.raw_times);
  app.add_flag("--full-names", request.full_names,
               "Give whole C++ signatures, and cut no line to fit");
  app.add_flag("--no-pager", request.no_pager, "Do not put long output through $PAGER");
  addSourceMapFlag(app, request.compare.paths.source.map);
  app.add_flag("--strict", request.strict, "Fail on anything unknown or damaged");
  addShapeFlags(app, request.shaping, "The default is fold, but for --json and the gate");
  addGateFlags(app, request);
  app.footer(kFooter);
}

absl::StatusOr<BuildPair> loadSides(const Request& request, Progress& progress) {
  if (!request.new_path) return loadLastTwoBuilds({.path = request.old_path}, request.strict);
  ReadOptions options{.strict = request.strict,
                      .run = std::nullopt,
                      .dumps = request.old_dumps,
                      .progress = progress.ofReading()};
  absl::StatusOr<Recording> older = loadRecording({{.path = request.old_path}}, options);
  if (!older.ok()) return older.status();
  options.dumps = request.new_dumps;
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

using Warnings = std::vector<std::string>;

struct Sides {
  Profile before;
  Profile after;
};

absl::StatusOr<Sides> buildSides(const Request& request, Progress& progress, Warnings& warnings) {
  absl::StatusOr<BuildPair> builds = loadSides(request, progress);
  if (!builds.ok()) return builds.status();
  progress.say("comparing");
  const bool mixed = mixesFormats(*builds);
  const auto profile_of = [&](Recording& recording, const std::string& side) {
    for (const Notice& notice : recording.notices) warnings.push_back(side + ": " + notice.text);
    return buildProfile(std::move(recording), {.raw_times = request.raw_times || mixed});
  };
  Sides sides{profile_of(builds->older, "old"), profile_of(builds->newer, "new")};
  if (mixed) {
    warnings.emplace_back(
        "a profile of format 1.0 does not say what its probes cost, so both sides have raw times. "
        "The two releases' probes differ, which can show as a change in short functions");
  }
  if (sides.before.summary.modes != sides.after.summary.modes) {
    warnings.emplace_back(
        "the two were built in different modes, whose overheads and counts differ");
  }
  return sides;
}

absl::StatusOr<Comparison> compareShaped(const Request& request, const Shape& shape, Sides& sides,
                                         Warnings& warnings) {
  absl::Status status = shapeProfiles({{&sides.before, &sides.after}}, shape, warnings);
  if (!status.ok()) return status;
  return compareProfiles(sides.before, sides.after, request.compare);
}

bool hasSystemFunctions(const Profile& profile) {
  for (FunctionId id = 0; id < profile.functions.size(); ++id) {
    if (isSystem(profile, id)) return true;
  }
  return false;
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

absl::Status judge(const Request& request, DiffReport& report, Warnings& warnings) {
  const Comparison& judged = report.judged != nullptr ? *report.judged : report.comparison;
  absl::StatusOr<std::vector<Regression>> regressions = findRegressions(judged, request.gate);
  if (!regressions.ok()) return regressions.status();
  report.gate = request.gate;
  report.regressions = *std::move(regressions);
  report.unchecked = findUncheckedGrowth(judged, request.gate);
  report.undecided = findUndecided(judged, request.gate);
  if (!report.undecided.empty()) {
    warnings.push_back(absl::StrCat("warning: the estimates are too rough to tell whether ",
                                    counted(report.undecided.size(), "figure"),
                                    " grew by more than ", request.gate.percent,
                                    "%. Profile longer runs, or more runs"));
  }
  if (!report.unchecked.empty()) {
    const bool of_cpu = report.unchecked[0].figure == &Figures::cpu_ns;
    warnings.push_back(
        absl::StrCat("warning: ", of_cpu ? "CPU" : "wall",
                     " time grew far beyond its noise, and the gate did not check it; "
                     "--fail-on=",
                     of_cpu ? "cpu" : "time", " does"));
  }
  return absl::OkStatus();
}

// Sets `failures` to how many figures failed the gate.
absl::Status diff(const Request& request, std::ostream& out, size_t& failures, Warnings& warnings) {
  Progress progress(kCommand);
  absl::StatusOr<Sides> sides = buildSides(request, progress, warnings);
  if (!sides.ok()) return sides.status();

  const Shape shape = request.json ? request.shaping.forPrograms() : request.shaping.forPeople();
  std::optional<Sides> unfolded;
  if (request.gated && shape.fold_system && !request.shaping.fold &&
      (hasSystemFunctions(sides->before) || hasSystemFunctions(sides->after))) {
    unfolded = *sides;
  }
  const absl::StatusOr<Comparison> comparison = compareShaped(request, shape, *sides, warnings);
  if (!comparison.ok()) return comparison.status();
  DiffReport report{sides->before, sides->after, *comparison};

  Warnings repeated;
  const absl::StatusOr<Comparison> judged =
      unfolded ? compareShaped(request, request.shaping.forPrograms(), *unfolded, repeated)
               : Comparison();
  if (!judged.ok()) return judged.status();
  if (unfolded) report.judged = &*judged;
  if (request.gated) {
    if (absl::Status status = judge(request, report, warnings); !status.ok()) return status;
  }
  failures = report.regressions.size();

  if (request.html) return writePage(request, report);
  if (request.json) {
    printDiffJson(report, out);
  } else {
    Terminal terminal = standardOutputTerminal();
    if (request.full_names) terminal.columns = 0;
    printDiffText(report, request.top, terminal, out, request.full_names);
  }
  return absl::OkStatus();
}

}  // namespace

int runDiff(int argc, char** argv) {
  CLI::App app("Rank what changed between two profiles: time, calls and path mix.", kCommand);
  Request request;
  addFlags(app, request);
  if (const std::optional<int> status = parseArguments(app, argc, argv)) return *status;
  if (!request.new_path && (request.old_dumps || request.new_dumps)) {
    request.new_path = request.old_path;
  }
  if (request.old_path == "-" && request.new_path == "-") {
    return usageError(kCommand, "standard input can be only one of the two profiles");
  }
  const std::string problem = overwriteProblem(
      request.html.value_or(""), {{request.old_path}, {request.new_path.value_or("")}});
  if (!problem.empty()) return usageError(kCommand, problem);

  request.compare.paths.decisions.show_system = request.shaping.showsSystem();
  size_t failures = 0;
  Warnings warnings;
  const absl::Status outcome = writePaged(
      !request.no_pager, [&](std::ostream& out) { return diff(request, out, failures, warnings); });
  std::cout.flush();
  for (const std::string& warning : warnings) warn(kCommand, warning);
  const int status = finish(kCommand, outcome);
  if (status != 0 || failures == 0) return status;
  warn(kCommand,
       absl::StrCat(counted(failures, "figure"), " grew by more than ", request.gate.percent, "%"));
  return kGateFailed;
}

}  // namespace pathprof
