// Source files, with the figures of their lines.
#include <algorithm>
#include <functional>
#include <ranges>
#include <tuple>

#include <absl/strings/str_cat.h>

#include "tools/base/first.h"
#include "tools/base/text.h"
#include "tools/model/line_table.h"
#include "tools/report/html/json_figures.h"
#include "tools/report/html/report_parts.h"
#include "tools/report/selection/line_ranking.h"
#include "tools/report/selection/path_ranking.h"

namespace pathprof {
namespace {

// Files are taken whole, the hottest first, until they have this many lines of code.
constexpr size_t kEnoughLines = 100'000;
constexpr size_t kArmsShown = 3;
constexpr size_t kArmsInFull = 40;
constexpr size_t kHotLines = 10;
constexpr size_t kLongestExcerpt = 100;

// The time in a line's library calls is measured, and that in its own code is not.
bool isEstimate(const LineFigures& line, Clock clock) {
  return line.charged.estimated() || line.charged.ns(clock) < 0.99 * line.selfNs(clock);
}

void writeLine(JsonWriter& json, const LineFigures& line) {
  json.field("line", line.at.line);
  json.fieldOrNull("function", line.function != kNone, line.function);
  writeMarkedCount(json, line.count);
  json.field("ns", line.inclusive_wall_ns);
  json.field("selfNs", line.selfNs(Clock::kWall));
  json.field("selfEstimated", isEstimate(line, Clock::kWall));
  json.field("estimated", line.calls.estimated() || line.inclusive_wall_ns > line.calls.wall_ns);
}

void writeDecisions(JsonWriter& json, PathModel& model, FileId file, const DecisionsByLine& all) {
  const std::ranges::subrange lines(all.lower_bound({file, 0}), all.lower_bound({file + 1, 0}));
  json.objects("decisions", lines, [&](const auto& line) {
    json.field("line", line.first.line);
    json.objects("chips", line.second, [&](const DecisionCounts& counts) {
      json.field("text", describe(model, counts, kArmsShown));
      writeEstimate(json, counts.count);
      if (counts.taken().size() > kArmsShown)
        json.field("more", describe(model, counts, kArmsInFull));
    });
  });
}

void writeText(JsonWriter& json, const SourceFile& file, const HtmlOptions& options) {
  std::vector<std::string> text;
  std::string problem;
  if (!options.with_source) {
    problem = "The source text was left out of this report.";
  } else if (auto source = loadSource(file, options.source_map); !source.ok()) {
    problem = absl::StrCat("The source is missing: ", source.status().message(),
                           ". If it has moved, make the report with --source-map=OLD=NEW.");
  } else {
    text = std::move(source->lines);
    if (source->changed) {
      problem = "This file has changed since the build, so figures may be on wrong lines.";
    }
  }
  json.values("text", text);
  json.fieldOrNull("problem", !problem.empty(), problem);
}

Json leftOutPart() {
  return {{"text", Json::array()},
          {"lines", Json::array()},
          {"decisions", Json::array()},
          {"problem",
           "This page holds only the hottest files. pathprof-show --annotate shows them all."}};
}

Json hotLinesOf(PathModel& model, const LineTable& table) {
  ViewOptions by_cpu;
  by_cpu.clock = Clock::kCpu;
  Json rows = Json::array();
  for (const LineFigures* line : keepOnlyFirst(
           rankLines(model.profile, table, by_cpu, LineOrder::kSelf, kHotLines), kHotLines)) {
    if (line->selfNs(Clock::kCpu) == 0) break;
    rows.push_back({{"file", line->at.file},
                    {"line", line->at.line},
                    {"function", idOrNull(line->function)},
                    {"cpu", line->selfNs(Clock::kCpu)},
                    {"estimated", isEstimate(*line, Clock::kCpu)},
                    {"text", cutTo(model.source.excerpt(line->at), kLongestExcerpt)}});
  }
  return rows;
}

struct FileFigures {
  uint64_t ns = 0;  // The self time of its lines.
  uint64_t count = 0;
  bool ran = false;
};

std::vector<FileFigures> sumFiles(const Profile& profile, const LineTable& table) {
  std::vector<FileFigures> files(profile.files.size());
  for (FileId id = 0; id < files.size(); ++id) {
    for (const LineFigures& line : table[id]) {
      addTo(files[id].ns, line.selfNs(Clock::kWall));
      addTo(files[id].count, line.count.value);
    }
    files[id].ran = files[id].count > 0;
  }
  for (FunctionId id = 0; id < profile.functions.size(); ++id) {
    const Function& function = profile.functions[id];
    if (!function.definition.known()) continue;
    FileFigures& file = files[function.definition.file];
    file.ran |= function.ran();
    // With no graph, as in mode TIME, a function's own time is on none of its lines.
    if (function.variants.empty() && !function.charged_to_caller) {
      addTo(file.ns, profile.measured(id).self.wall_ns);
    }
  }
  return files;
}

}  // namespace

Json addSourceParts(PathModel& model, const HtmlOptions& options, PageWriter& page) {
  const Profile& profile = model.profile;
  const DecisionsByLine decisions = decisionsByLine(model);
  const LineTable table = lineTable(profile);
  const std::vector<FileFigures> sums = sumFiles(profile, table);
  Json files = Json::array();
  std::vector<std::tuple<uint64_t, uint64_t, FileId>> ranked;
  for (FileId id = 0; id < profile.files.size(); ++id) {
    const auto [ns, count, ran] = sums[id];
    const bool included = ran && (options.show_system || !profile.files[id].is_system);
    if (included) ranked.emplace_back(ns, count, id);
    files.push_back({{"path", profile.files[id].path},
                     {"included", included},
                     {"folded", ran && !included},
                     {"ns", ns},
                     {"count", count}});
  }

  std::ranges::sort(ranked, std::greater());
  size_t lines = 0;
  for (const auto& [ns, count, id] : ranked) {
    const std::string part = absl::StrCat("file-", id);
    if (lines < kEnoughLines) {
      page.writePart(part, [&](JsonWriter& json) {
        json.object([&] {
          writeText(json, profile.files[id], options);
          json.objects("lines", table[id], [&](const LineFigures& line) { writeLine(json, line); });
          writeDecisions(json, model, id, decisions);
        });
      });
    } else {
      page.addPart(part, leftOutPart());
    }
    lines += table[id].size();
  }
  return {{"files", files},
          {"hotLines", profile.summary.has_graphs ? hotLinesOf(model, table) : Json::array()}};
}

}  // namespace pathprof
