// Source files, with the figures of their lines.
#include <algorithm>
#include <functional>
#include <tuple>

#include <absl/strings/str_cat.h>

#include "tools/model/line_table.h"
#include "tools/report/html/json_figures.h"
#include "tools/report/html/report_parts.h"

namespace pathprof {
namespace {

// Files are taken whole, the hottest first, until they have this many lines of code.
constexpr size_t kEnoughLines = 100'000;

Json branchesOf(const LineFigures& line) {
  Json branches = Json::array();
  for (const Branch& branch : line.branches) {
    Json& arms = branches.emplace_back(Json::array());
    for (const BranchArm& arm : branch.arms) {
      arms.push_back({{"file", idOrNull(arm.target.file)},
                      {"line", arm.target.line},
                      {"label", arm.label},
                      {"count", arm.count}});
    }
  }
  return branches;
}

Json figuresOf(const std::vector<LineFigures>& lines) {
  Json list = Json::array();
  for (const LineFigures& line : lines) {
    Json& figures = list.emplace_back();
    figures["line"] = line.at.line;
    figures["function"] = idOrNull(line.function);
    figures["count"] = valueOf(line.count);
    figures["certainty"] = line.count.certainty;
    figures["ns"] = line.inclusive_wall_ns;
    figures["ownNs"] = line.own_wall_ns;
    figures["estimated"] = line.calls.estimated() || line.inclusive_wall_ns > line.calls.wall_ns;
    if (!line.branches.empty()) figures["branches"] = branchesOf(line);
  }
  return list;
}

Json filePart(const SourceFile& file, const std::vector<LineFigures>& lines,
              const HtmlOptions& options) {
  Json part = {{"text", Json::array()}, {"problem", nullptr}};
  part["lines"] = figuresOf(lines);
  if (!options.with_source) {
    part["problem"] = "The source text was left out of this report.";
  } else if (const auto source = loadSource(file, options.source_map); !source.ok()) {
    part["problem"] = absl::StrCat("The source is missing: ", source.status().message(),
                                   ". If it has moved, make the report with --source-map=OLD=NEW.");
  } else {
    part["text"] = source->lines;
    if (source->changed) {
      part["problem"] = "This file has changed since the build, so figures may be on wrong lines.";
    }
  }
  return part;
}

Json leftOutPart() {
  return {{"text", Json::array()},
          {"lines", Json::array()},
          {"problem",
           "This page holds only the hottest files. pathprof-show --annotate shows them all."}};
}

}  // namespace

Json addSourceParts(const Profile& profile, const HtmlOptions& options, PageWriter& page) {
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
    const bool included = count > 0 || defines_what_ran[id];
    if (included) ranked.emplace_back(std::max(own_ns, self_ns[id]), count, id);
    files.push_back({{"path", profile.files[id].path},
                     {"included", included},
                     {"ns", own_ns},
                     {"count", count}});
  }

  std::ranges::sort(ranked, std::greater());
  size_t lines = 0;
  for (const auto& [ns, count, id] : ranked) {
    page.addPart(absl::StrCat("file-", id), lines < kEnoughLines
                                                ? filePart(profile.files[id], table[id], options)
                                                : leftOutPart());
    lines += table[id].size();
  }
  return files;
}

}  // namespace pathprof
