// The flags of pathprof-show.
#include "tools/cmd/show/show_request.h"

#include <map>
#include <tuple>

#include <CLI/CLI.hpp>
#include <absl/strings/numbers.h>

#include "tools/cli/diagnostics.h"
#include "tools/cli/flags.h"
#include "tools/cli/output_file.h"
#include "tools/cli/span_flags.h"
#include "tools/shape/patterns.h"

namespace pathprof {
namespace {

CLI::Validator numberIn(double least, double most, const std::string& expected) {
  return {[=](const std::string& text) {
            double value = 0;
            const bool valid = absl::SimpleAtod(text, &value) && value >= least && value <= most;
            return valid ? "" : "expected " + expected + ", but got " + text;
          },
          ""};
}

template <typename Value>
CLI::Option* addOptional(CLI::App& app, const std::string& name, const std::string& type,
                         std::optional<Value>& target, const std::string& help) {
  return app
      .add_option_function<Value>(
          name, [&target](const Value& value) { target = value; }, help)
      ->type_name(type);
}

std::vector<CLI::Option*> addViews(CLI::App& app, ViewOptions& view) {
  app.option_defaults()->group("Views (any number; with none, an overview)");
  return {
      app.add_flag("--flat", view.flat, "Every function that ran, with its calls and times"),
      app.add_flag("--tree", view.tree, "The call tree, from the top down"),
      app.add_flag("--bottom-up", view.bottom_up,
                   "Each function's self time, divided among the lines that called it"),
      app.add_flag("--callgraph", view.callgraph, "Each function with its callers and callees"),
      app.add_flag("--threads", view.threads, "Each thread's times; with --tree, a tree for each"),
      app.add_flag("--paths", view.paths, "The hottest paths, as the decisions that they take"),
      app.add_flag("--loops", view.loops, "Each loop's entries, trips, time and commonest ways"),
      app.add_flag("--branches", view.branches,
                   "The decisions made most, and those that go together"),
      app.add_flag("--edges", view.edges, "Block and edge counts"),
      app.add_flag("--lines", view.lines, "Source lines, by the time that they cost"),
      app.add_flag("--annotate", view.annotate, "The source, with counts, times and branch shares"),
      app.add_flag("--latency", view.latency,
                   "Percentiles and histograms of the calls that PATHPROF_CLOCK chose"),
      app.add_flag("--slowest", view.slowest,
                   "The slowest of those calls, and what sets them apart"),
      app.add_flag("--locks", view.locks, "The locks that threads waited for, and who held them")};
}

void addSort(CLI::App& app, ViewOptions& view) {
  using Order = std::pair<std::optional<SortKey>, Clock>;
  static const std::map<std::string, Order> orders{
      {"wall", {std::nullopt, Clock::kWall}},     {"cpu", {std::nullopt, Clock::kCpu}},
      {"self", {SortKey::kSelf, Clock::kWall}},   {"self-cpu", {SortKey::kSelf, Clock::kCpu}},
      {"total", {SortKey::kTotal, Clock::kWall}}, {"total-cpu", {SortKey::kTotal, Clock::kCpu}},
      {"calls", {SortKey::kCalls, Clock::kWall}}};
  app.add_option_function<std::string>(
         "--sort",
         [&view](const std::string& key) {
           std::tie(view.sort, view.clock) = orders.at(key);
           view.has_order = true;
         },
         "wall, cpu, self, total, self-cpu, total-cpu or calls.\n"
         "With a cpu key, times and percentages leave out waiting")
      ->type_name("KEY")
      ->check(CLI::IsMember(orders));
}

void addFilters(CLI::App& app, ShowRequest& request) {
  ViewOptions& view = request.view;
  app.option_defaults()->group("Choosing and ordering");
  addOptional(app, "--function", "REGEX", request.function, "Only functions whose name has a match")
      ->check(patternProblem);
  addOptional(app, "--file", "PATH", request.file,
              "With --annotate, --lines or --flat: only the source files whose paths end so");
  addOptional(app, "--top", "N", view.top, "Show at most N rows; 0 shows all")
      ->check(numberIn(0, 1e18, "a count"));
  addOptional(app, "--min-percent", "P", view.min_percent,
              "In trees, leave out frames below P% (0.5)")
      ->check(numberIn(0, 100, "0 to 100"));
  addSort(app, view);
  addRawTimesFlag(app, request.raw_times);
  app.add_flag("--full-names", view.full_names,
               "Give whole C++ signatures, and cut no line to fit");
  app.add_flag("--full-paths", view.full_paths,
               "Give each place as a whole path:line, for editors");
  addSourceMapFlag(app, view.source_map);
}

void addOutputs(CLI::App& app, ShowRequest& request, const std::vector<CLI::Option*>& views) {
  app.option_defaults()->group("Other output");
  CLI::Option* json =
      app.add_flag("--json", request.json, "One JSON object; each view adds a section");
  CLI::Option* html =
      addOptional(app, "--html", "FILE", request.html, "Write a self-contained page to FILE")
          ->excludes(json);
  html->excludes(app.get_option("--function"), app.get_option("--file"), app.get_option("--top"));
  app.add_flag("--no-source", request.no_source, "Leave the source text out of the page")
      ->needs(html);
  CLI::Option* runs =
      app.add_flag("--runs", request.runs, "List the runs in the profiles")->excludes(html);
  CLI::Option* dumps =
      app.add_flag("--dumps", request.dumps, "List the dumps of each run")->excludes(html, runs);
  CLI::Option* packets =
      app.add_flag("--packets", request.packets, "List the packets, and print unknown ones")
          ->excludes(html, runs, dumps);
  for (CLI::Option* view : views) view->excludes(html, runs, dumps, packets);

  app.add_flag("--no-pager", request.no_pager, "Do not put long output through $PAGER");
  CLI::Option* watch = app.add_flag("--watch", request.watch,
                                    "Refresh as top does, for a program run with PATHPROF_LIVE=1")
                           ->excludes(html);
  app.add_option("--interval", request.interval_seconds, "The time between refreshes (2)")
      ->type_name("SECONDS")
      ->check(numberIn(0.01, 86400, "0.01 to 86400"))
      ->needs(watch);
  addOptional(app, "--refreshes", "N", request.refreshes, "Stop after N refreshes")
      ->check(numberIn(1, 1e18, "at least 1"))
      ->needs(watch);
}

}  // namespace

std::optional<int> parseShowArguments(int argc, char** argv, ShowRequest& request) {
  CLI::App app("Report where a program's time went, and which paths it ran.", kShowCommand);
  app.footer("Exit status: 0 with a report, 1 where none could be made, 2 for wrong usage.");
  std::vector<std::string> files;
  app.add_option("FILE", files, "Profiles, which are summed; - is standard input (default.profpb)");
  const std::vector<CLI::Option*> views = addViews(app, request.view);
  addFilters(app, request);
  addSpanFlags(app, request.span);
  addShapeFlags(app, request.shaping, "The default is fold, but for --json");
  addOutputs(app, request, views);
  addReadFlags(app, request.read);
  app.option_defaults()->group("Options");
  if (const std::optional<int> status = parseArguments(app, argc, argv)) return status;

  if (files.empty()) files.emplace_back("default.profpb");
  for (const std::string& file : files) {
    if (request.watch && file == "-")
      return usageError(kShowCommand, "--watch cannot read standard input again");
    request.inputs.push_back({file});
  }
  const std::string problem = overwriteProblem(request.html.value_or(""), request.inputs);
  if (!problem.empty()) return usageError(kShowCommand, problem);
  if (request.file && !request.view.annotate && !request.view.lines && !request.view.flat) {
    return usageError(kShowCommand, "--file needs --annotate, --lines or --flat");
  }
  for (const char* flag : {"--paths", "--loops", "--branches", "--edges", "--lines", "--annotate",
                           "--latency", "--slowest", "--runs", "--dumps", "--packets"}) {
    if (!request.span.given() || app.count(flag) == 0) continue;
    return usageError(kShowCommand, std::string(flag) +
                                        " has figures that --from and --to cannot divide. "
                                        "--dump chooses a part of a run with its counts");
  }
  request.view.show_system = request.shaping.showsSystem();
  if (request.view.top == 0) request.view.top = kNoLimit;
  return std::nullopt;
}

}  // namespace pathprof
