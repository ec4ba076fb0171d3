// Beyond not crashing: JSON parses, text holds no escape character, and merging a merged profile
// changes nothing.
#include "test/fuzz/exercise.h"

#include <sstream>

#include <nlohmann/json.hpp>

#include "test/fuzz/fuzz_input.h"
#include "test/fuzz/require.h"
#include "tools/compare/diff_report.h"
#include "tools/export/formats.h"
#include "tools/merge/merge.h"
#include "tools/report/html/report.h"
#include "tools/report/json/diff_json.h"
#include "tools/report/json/profile_json.h"
#include "tools/report/listing/listings.h"
#include "tools/report/text/diff_text.h"
#include "tools/report/text/views.h"
#include "tools/timeline/span_profile.h"

namespace pathprof {
namespace {

void checkText(const std::string& text) {
  require(text.find('\033') == std::string::npos, "no escape character gets through");
}

void checkJson(const std::ostringstream& out) {
  require(nlohmann::json::accept(out.view()), "JSON is well formed");
}

void exerciseListings(const std::vector<Input>& inputs, bool json) {
  for (const auto list : {listRuns, listDumps, listPackets}) {
    std::ostringstream out;
    const auto notices = list(inputs, {}, json ? ListingFormat::kJson : ListingFormat::kText, out);
    checkText(out.str());
    if (!notices.ok()) continue;
    if (json) checkJson(out);
    for (const Notice& notice : *notices) checkText(notice.text);
  }
}

void exerciseMerge(const std::vector<Input>& inputs) {
  const absl::StatusOr<Merged> once = mergeProfiles(findSources(inputs));
  if (!once.ok()) return;
  const std::vector<Input> merged = {{"merged", 1, once->bytes}};
  const absl::StatusOr<Merged> twice = mergeProfiles(findSources(merged));
  require(twice.ok() && twice->bytes == once->bytes, "a merged profile merges to itself");
}

void exerciseViews(const Profile& profile, size_t choice) {
  const Summary& summary = profile.summary;
  ViewOptions options;
  options.clock = choice % 2 == 0 ? Clock::kWall : Clock::kCpu;
  if (choice % 3 == 0) options.terminal = {.interactive = true, .columns = 20 + choice % 100};
  options.show_system = choice % 11 == 0;
  if (choice % 5 == 0) options.min_percent = 0;
  for (FunctionId id = 0; choice % 7 == 0 && id < profile.functions.size(); ++id) {
    options.matches.push_back(id % 2 == 0);
  }
  for (const bool overview : {true, false}) {
    options.flat = options.threads = options.latency = options.slowest = !overview;
    options.locks = !overview;
    options.tree = options.bottom_up = options.callgraph = !overview && summary.has_times;
    options.paths = !overview && summary.has_paths;
    options.edges = options.loops = options.branches = !overview && summary.has_graphs;
    options.lines = options.annotate = !overview && summary.has_lines;
    std::ostringstream text;
    Report report(profile, options, text);
    printReport(report);
    checkText(text.str());
  }
  std::ostringstream json;
  printJson(profile, options, json);
  checkJson(json);
}

void exerciseExports(const Profile& profile) {
  for (const Format& format : exportFormats()) exportProfile(format, profile, {}).IgnoreError();
  require(!htmlReport(profile, {}).empty(), "there is a page");
}

void exerciseDiff(const Profile& before, const Profile& after) {
  const Comparison comparison = compareProfiles(before, after);
  const DiffReport report{before, after, comparison, Gate(), *findRegressions(comparison, {})};
  std::ostringstream text;
  printDiffText(report, 10, {}, text);
  checkText(text.str());
  std::ostringstream json;
  printDiffJson(report, json);
  checkJson(json);
}

}  // namespace

bool exerciseTools(std::string_view input) {
  const google::protobuf::LogSilencer silencer;
  const std::optional<std::string> repaired = repairProfile(input);
  if (!repaired) return false;
  const size_t choice = std::hash<std::string_view>()(input) >> 8;
  if (choice % 4 == 0) exerciseListings({{"raw", 1, std::string(input)}}, /*json=*/false);

  const std::vector<Input> inputs = {{"repaired", 1, repaired}};
  if (choice % 4 == 1) exerciseListings(inputs, choice % 8 == 1);
  if (choice % 4 == 2) exerciseMerge(inputs);
  ReadOptions options{.run = std::nullopt, .all_runs = true};
  if (choice % 16 == 3) options.run = -1;
  if (choice % 16 == 7) options.dumps = DumpRange{-1, -1};
  absl::StatusOr<Recording> recording = loadRecording(inputs, options);
  if (!recording.ok()) return false;

  Profile profile = buildProfile(*std::move(recording));
  if (choice % 5 == 1) limitToSpan(profile, {Moment{choice % 1'000'000}, {}}).IgnoreError();
  exerciseViews(profile, choice >> 8);
  exerciseExports(profile);
  if (absl::StatusOr<BuildPair> builds = loadLastTwoBuilds(inputs[0], false); builds.ok()) {
    exerciseDiff(buildProfile(std::move(builds->older)), buildProfile(std::move(builds->newer)));
  }
  return true;
}

}  // namespace pathprof
