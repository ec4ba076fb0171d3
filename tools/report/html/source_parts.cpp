// Source files, with the figures of their lines.
#include <ranges>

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

constexpr size_t kArmsShown = 3;
constexpr size_t kArmsInFull = 40;
constexpr size_t kCopiesShown = 30;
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

void writeCopies(JsonWriter& json, PathModel& model,
                 const std::vector<HeldDecisions::Copy>& copies) {
  if (copies.size() < 2) return;
  json.field("copyCount", copies.size());
  json.objects("copies", firstOf(copies, kCopiesShown), [&](const HeldDecisions::Copy& copy) {
    json.field("host", copy.host);
    json.field("text", describe(model, copy.counts, kArmsShown));
    writeEstimate(json, copy.counts.count);
  });
}

void writeDecisions(JsonWriter& json, PathModel& model, FileId file, const DecisionsByLine& all,
                    const HeldDecisions& held) {
  const std::ranges::subrange lines(all.lower_bound({file, 0}), all.lower_bound({file + 1, 0}));
  json.objects("decisions", lines, [&](const auto& line) {
    json.field("line", line.first.line);
    json.objects("chips", line.second, [&](const DecisionCounts& counts) {
      json.field("text", describe(model, counts, kArmsShown));
      writeEstimate(json, counts.count);
      if (counts.taken().size() > kArmsShown)
        json.field("more", describe(model, counts, kArmsInFull));
      writeCopies(json, model, held.copies.at(counts.decision));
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

Json addFileParts(PathModel& model, const HtmlOptions& options, const LineTable& table,
                  const HeldFiles& held, const HeldDecisions& decisions, PageWriter& page) {
  const std::vector<SourceFile>& sources = model.profile.files;
  const DecisionsByLine by_line = decisionsByLine(model, decisions.sums);
  Json files = Json::array();
  for (FileId id = 0; id < sources.size(); ++id) {
    const FileFigures& file = held.files()[id];
    files.push_back({{"path", sources[id].path},
                     {"included", file.shown},
                     {"folded", file.ran && !file.shown},
                     {"ns", file.ns},
                     {"count", file.count}});
    const std::string part = absl::StrCat("file-", id);
    if (file.shown && !file.held) page.addPart(part, leftOutPart());
    if (!file.held) continue;
    page.writePart(part, [&](JsonWriter& json) {
      json.object([&] {
        writeText(json, sources[id], options);
        json.objects("lines", table[id], [&](const LineFigures& line) { writeLine(json, line); });
        writeDecisions(json, model, id, by_line, decisions);
      });
    });
  }
  return files;
}

}  // namespace

Json addSourceParts(PathModel& model, const HtmlOptions& options, PageWriter& page) {
  const Profile& profile = model.profile;
  const LineTable table = lineTable(profile, LineDetail::kNoBranches);
  const HeldFiles held(profile, table, options.show_system);
  const HeldDecisions decisions = held.decisions(model);
  addChoiceParts(model, held, decisions.sums, page);
  return {{"files", addFileParts(model, options, table, held, decisions, page)},
          {"leavesFilesOut", held.leavesAnyOut()},
          {"hotLines", profile.summary.has_graphs ? hotLinesOf(model, table) : Json::array()}};
}

}  // namespace pathprof
