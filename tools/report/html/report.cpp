// Writes the report's index: the part that the page reads first.
#include "tools/report/html/report.h"

#include <algorithm>
#include <future>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/time/time.h>

#include "tools/base/text.h"
#include "tools/paths/branches.h"
#include "tools/report/html/json_figures.h"
#include "tools/report/html/latency_parts.h"
#include "tools/report/html/report_parts.h"
#include "tools/report/html/timeline_parts.h"
#include "tools/shape/shape.h"
#include "tools/sum/recording.h"

namespace pathprof {
namespace {

constexpr size_t kHotPaths = 10;
constexpr size_t kMostThreadNames = 32;

Json summaryOf(const Summary& summary) {
  return {{"hasTimes", summary.has_times},
          {"hasPaths", summary.has_paths},
          {"hasGraphs", summary.has_graphs},
          {"elapsed", summary.elapsed_ns},
          {"wall", summary.wall_ns},
          {"cpu", summary.cpu_ns},
          {"outside", summary.outside_ns},
          {"overhead", valueIf(!summary.is_all_light, summary.overhead_ns)},
          {"threads", summary.threads},
          {"runs", summary.runs},
          {"calls", valueOf(summary.calls)},
          {"callsCertainty", summary.calls.certainty},
          {"callsError", errorOf(summary.calls)},
          {"hasEstimates", summary.has_estimates},
          {"paths", summary.paths_run},
          {"corrected", summary.corrected},
          {"hasProbeCosts", summary.has_probe_costs}};
}

// `ran` has a boolean for each function.
Json factsOf(const Profile& profile, const Json& ran) {
  const Summary& summary = profile.summary;
  Json facts = Json::array();
  const auto add = [&](const char* term, const std::string& value) {
    if (!value.empty()) facts.push_back(Json::array({term, value}));
  };
  for (const std::string& command : summary.commands) add("Command", command);
  add("Host", absl::StrJoin(summary.hosts, ", "));
  add("Started", startOf(summary));
  add("Ending", absl::StrJoin(summary.endings, "; "));
  add("Runs", absl::StrCat(summary.runs));
  add("Compiler", absl::StrJoin(summary.compilers, "; "));
  add("Mode", absl::StrJoin(summary.modes, ", "));
  size_t functions = 0;
  size_t those_run = 0;
  for (FunctionId id = 0; id < profile.functions.size(); ++id) {
    const Function& function = profile.functions[id];
    if (function.kind != Function::Kind::kProfiled || function.folded_as != kNone) continue;
    ++functions;
    those_run += ran[id].get<bool>() ? 1 : 0;
  }
  add("Functions",
      absl::StrCat(withCommas(those_run), " of ", withCommas(functions), " ", summary.ranOrSeen()));
  if (summary.sampled_ns > 0) {
    add("Samples", absl::StrCat(summary.samples, ", which divide ",
                                std::lround(100.0 * summary.sampled_ns / summary.wall_ns),
                                "% of the time", summary.is_all_light ? "" : " among short calls"));
  }
  return facts;
}

Json threadNames(const Profile& profile) {
  std::vector<std::string> names;
  for (const ThreadProfile& thread : profile.threads) {
    if (names.size() == kMostThreadNames) break;
    if (std::ranges::find(names, thread.name) == names.end()) names.push_back(thread.name);
  }
  return names;
}

FunctionId overheadFunction(const Profile& profile) {
  const auto found = std::ranges::find_if(profile.functions, &Function::isOverhead);
  return found == profile.functions.end() ? kNone : found - profile.functions.begin();
}

Json hotPathsOf(PathModel& model, std::span<const HotPath> hot_paths) {
  Json list = Json::array();
  for (const auto& [id, index, path] : hot_paths) {
    const Function& function = model.profile.functions[id];
    const FileId home = function.definition.file;
    std::vector<OutcomeId> outcomes(path.told.size());
    std::ranges::transform(path.told, outcomes.begin(), &Told::outcome);
    BranchTally tally(model);
    tally.add(id);
    outcomes = tally.mostTelling(outcomes, 1);
    list.push_back({{"function", id},
                    {"name", index + 1},
                    {"graph", path.variant},
                    {"number", std::to_string(path.example.number)},
                    {"gist", outcomes.empty() ? model.course(path.from, path.to, home)
                                              : model.wording.sentence(outcomes[0], home)},
                    {"count", path.count},
                    {"certainty", path.certainty},
                    {"error", errorOf(path.runs())},
                    {"instructions", path.instructions},
                    {"ns", wholeNumber(path.ns() + 0.5)}});
  }
  return list;
}

}  // namespace

std::vector<std::string> warningsAbout(const Profile& profile) {
  std::vector<std::string> warnings;
  for (const Notice& notice : profile.recording->notices) warnings.push_back(notice.text);
  for (const Note& note : profile.summary.notes) warnings.push_back(note.text);
  return warnings;
}

Json shapeOf(const Profile& profile) {
  Json steps = Json::array();
  for (const ShapeStep& step : profile.shape) {
    steps.push_back({{"key", flagOf(step.kind).substr(std::size("--") - 1)},
                     {"patterns", step.arguments},
                     {"ns", step.time.wall_ns}});
  }
  return steps;
}

std::string startOf(const Summary& summary) {
  if (summary.start_unix_ns == 0) return "";
  return absl::FormatTime("%F %T UTC", absl::FromUnixNanos(summary.start_unix_ns),
                          absl::UTCTimeZone());
}

std::string htmlReport(const Profile& profile, const HtmlOptions& options) {
  // The lines' figures take about as long as all the rest.
  const PathOptions path_options{{options.source_map, options.with_source},
                                 {.show_system = options.show_system}};
  PageWriter sources;
  std::future<Json> files = std::async([&] {
    PathModel own_model(profile, path_options);
    return addSourceParts(own_model, options, sources);
  });

  PathModel model(profile, path_options);
  PathModel by_cpu(profile, {path_options.source, path_options.decisions, Clock::kCpu});
  const std::vector<HotPath> hot_paths = hottestPaths(by_cpu, kHotPaths, PathOrder::kTotal).paths;
  const std::vector<std::string>& commands = profile.summary.commands;
  PageWriter page;
  Json index = {{"kind", "report"},
                {"subject", commands.empty() ? "" : commands.front()},
                {"warnings", warningsAbout(profile)},
                {"summary", summaryOf(profile.summary)},
                {"steps", shapeOf(profile)},
                {"threadNames", threadNames(profile)},
                {"overview", overviewOf(profile)},
                {"hotPaths", hotPathsOf(by_cpu, hot_paths)},
                {"overheadFunction", idOrNull(overheadFunction(profile))},
                {"functionsPerPart", kFunctionsPerPart}};
  ShownNames names(profile);
  index["functions"] = addFunctionParts(model, names, hot_paths, page);
  index["facts"] = factsOf(profile, index["functions"]["ran"]);
  index["latency"] = addLatencyPart(model, names, page);
  index["timeline"] = addTimelinePart(profile, options.show_system, page);
  addTreeParts(profile, names, page);
  index.update(files.get());
  page.addPartsOf(sources);
  page.addPart("index", index);
  return page.finish();
}

}  // namespace pathprof
