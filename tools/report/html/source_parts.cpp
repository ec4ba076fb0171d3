// Source files, with the figures of their lines.
#include <algorithm>
#include <functional>
#include <ranges>
#include <tuple>

#include <absl/strings/str_cat.h>

#include "tools/model/line_table.h"
#include "tools/report/html/json_figures.h"
#include "tools/report/html/report_parts.h"
#include "tools/report/selection/path_ranking.h"

namespace pathprof {
namespace {

// Files are taken whole, the hottest first, until they have this many lines of code.
constexpr size_t kEnoughLines = 100'000;
constexpr size_t kArmsShown = 3;
constexpr size_t kArmsInFull = 40;

void writeLine(JsonWriter& json, const LineFigures& line) {
  json.field("line", line.at.line);
  json.fieldOrNull("function", line.function != kNone, line.function);
  json.fieldOrNull("count", line.count.known(), line.count.value);
  json.field("certainty", line.count.certainty);
  json.field("ns", line.inclusive_wall_ns);
  json.field("ownNs", line.own_wall_ns);
  json.field("estimated", line.calls.estimated() || line.inclusive_wall_ns > line.calls.wall_ns);
}

void writeDecisions(JsonWriter& json, PathModel& model, FileId file, const DecisionsByLine& all) {
  const std::ranges::subrange lines(all.lower_bound({file, 0}), all.lower_bound({file + 1, 0}));
  json.objects("decisions", lines, [&](const auto& line) {
    json.field("line", line.first.line);
    json.objects("chips", line.second, [&](const DecisionCounts& counts) {
      json.field("text", describe(model, counts, kArmsShown));
      json.field("count", counts.count.value);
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

}  // namespace

Json addSourceParts(PathModel& model, const HtmlOptions& options, PageWriter& page) {
  const Profile& profile = model.profile;
  const DecisionsByLine decisions = decisionsByLine(model);
  const LineTable table = lineTable(profile);
  std::vector<bool> defines_what_ran(profile.files.size());
  std::vector<uint64_t> self_ns(profile.files.size());  // Mode TIME gives lines none of their own.
  for (const Function& function : profile.functions) {
    if (function.definition.known() && function.ran()) {
      defines_what_ran[function.definition.file] = true;
      addTo(self_ns[function.definition.file], function.self.wall_ns);
    }
  }

  Json files = Json::array();
  std::vector<std::tuple<uint64_t, uint64_t, FileId>> ranked;
  for (FileId id = 0; id < profile.files.size(); ++id) {
    uint64_t own_ns = 0;
    uint64_t count = 0;
    for (const LineFigures& line : table[id]) {
      addTo(own_ns, line.own_wall_ns);
      addTo(count, line.count.value);
    }
    if (own_ns == 0) own_ns = self_ns[id];
    const bool included = count > 0 || defines_what_ran[id];
    if (included) ranked.emplace_back(own_ns, count, id);
    files.push_back({{"path", profile.files[id].path},
                     {"included", included},
                     {"ns", own_ns},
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
  return files;
}

}  // namespace pathprof
