// The table of functions, and each function's details.
#include <algorithm>
#include <functional>
#include <utility>

#include <absl/container/flat_hash_map.h>
#include <absl/strings/str_cat.h>

#include "tools/base/first.h"
#include "tools/model/call_graph.h"
#include "tools/model/inlined_copies.h"
#include "tools/report/html/explorer_json.h"
#include "tools/report/html/json_figures.h"
#include "tools/report/html/report_parts.h"

namespace pathprof {
namespace {

constexpr size_t kMostArcs = 100;
constexpr size_t kMostGraphs = 5000;

bool graphRan(const Function& function) {
  return std::ranges::any_of(function.variants, &Variant::ran);
}

// For each function, whether the page holds its graphs: those that ran the most blocks. One in a
// system header is of interest only for the user's code that was inlined into it.
std::vector<bool> chooseGraphs(const PathModel& model, std::vector<bool> wanted,
                               const std::vector<InlinedCopy>& copies,
                               std::span<const HotPath> hot_paths) {
  const Profile& profile = model.profile;
  for (FunctionId id = 0; id < copies.size(); ++id) {
    if (copies[id].ran() && model.isShown(id) && !graphRan(profile.functions[id])) {
      wanted[copies[id].host] = true;
    }
  }
  std::vector<std::pair<uint64_t, FunctionId>> ranked;
  for (FunctionId id = 0; id < profile.functions.size(); ++id) {
    uint64_t blocks = 0;
    for (const Variant& variant : profile.functions[id].variants) {
      for (const uint64_t count : variant.counts.blocks) addTo(blocks, count);
    }
    if (blocks > 0 && wanted[id]) ranked.emplace_back(blocks, id);
  }
  std::ranges::sort(ranked, std::greater());
  std::vector<bool> chosen(profile.functions.size());
  for (const auto& [blocks, id] : firstOf(ranked, kMostGraphs)) chosen[id] = true;
  for (const HotPath& path : hot_paths) chosen[path.function] = true;
  return chosen;
}

// What the page holds of each function's code.
struct HeldCode {
  std::vector<InlinedCopy> copies;
  std::vector<bool> has_graph;
  std::vector<size_t> told_paths;  // 0 without a graph.

  // Where the paths are of a function that has no graph of its own.
  Json hostOf(FunctionId id) const {
    const InlinedCopy& copy = copies[id];
    if (has_graph[id] || !copy.ran() || !has_graph[copy.host]) return nullptr;
    return Json::array({copy.host, copy.variant, copy.block});
  }

  Json pathsOf(FunctionId id, const Function& function) const {
    size_t paths = 0;
    for (const Variant& variant : function.variants) paths += variant.counts.paths.size();
    return valueIf(std::ranges::any_of(function.variants, &Variant::possible_paths),
                   has_graph[id] ? told_paths[id] : paths);
  }
};

// The columns that no transformation changes.
Json identities(const PathModel& model, ShownNames& names, const HeldCode& code) {
  Columns table{"name", "short", "namesake", "kind", "file",    "line",
                "ran",  "paths", "hasGraph", "host", "codeRank"};
  const Profile& profile = model.profile;
  // Static functions can share a name, so a link to one also says which of the namesakes it is.
  absl::flat_hash_map<std::string, uint32_t> namesakes;
  for (FunctionId id = 0; id < profile.functions.size(); ++id) {
    const Function& function = profile.functions[id];
    const std::string name = function.name();
    const bool is_code = !function.isStandIn();
    const FunctionFigures& measured = is_code ? profile.measured(id) : function;
    const bool ran = !is_code || function.ran() || measured.calls.value > 0 ||
                     measured.total.wall_ns > 0 || code.copies[id].ran();
    const bool is_shown = is_code && model.isShown(id);
    table.addRow(
        name, names.of(id), namesakes[name]++, function.kind, idOrNull(function.definition.file),
        function.definition.line, ran, code.pathsOf(id, function), bool{code.has_graph[id]},
        is_shown ? code.hostOf(id) : Json(),
        valueIf(is_shown, profile.summary.has_times ? measured.self.cpu_ns : measured.calls.value));
  }
  return table.take();
}

// page/shape/tally.js makes the same columns, for other transformations.
Json figures(const Profile& profile) {
  Columns table{"listed",    "calls", "callsCertainty", "callsError", "self",
                "selfError", "total", "totalError",     "cpu",        "probes"};
  for (const Function& function : profile.functions) {
    table.addRow(function.presence == Function::Presence::kShown, valueOf(function.calls),
                 function.calls.certainty, errorOf(function.calls),
                 valueIf(function.timed, function.self.wall_ns), errorOf(function.self),
                 valueIf(function.timed || function.total.wall_ns > 0, function.total.wall_ns),
                 errorOf(function.total), valueIf(function.timed, function.self.cpu_ns),
                 function.overhead_ns);
  }
  return table.take();
}

// `other` is the end of the arcs to name.
void writeArcs(JsonWriter& json, const CallGraph& graph, std::span<const uint32_t> indices,
               FunctionId Arc::* other) {
  const std::span<const uint32_t> listed = indices.first(std::min(indices.size(), kMostArcs));
  json.objects("arcs", listed, [&](uint32_t index) {
    const Arc& arc = graph.arcs[index];
    json.fieldOrNull("function", arc.*other != kNone, arc.*other);
    json.fieldOrNull("calls", arc.calls.known(), arc.calls.value);
    json.field("callsCertainty", arc.calls.certainty);
    json.field("total", arc.total.wall_ns);
    json.field("totalError", errorOf(arc.total));
    json.field("recursive", arc.recursive);
  });
  json.field("leftOut", indices.size() - listed.size());
}

std::vector<std::string> remarksOn(const PathModel& model, FunctionId id, bool has_graph) {
  const Function& function = model.profile.functions[id];
  std::vector<std::string> remarks;
  if (function.isOverhead()) {
    remarks.emplace_back(
        "This is not the program's code, but an estimate of what pathprof's probes cost. It was "
        "taken out of the functions' self times, and is still in their totals.");
  } else if (function.kind == Function::Kind::kSystem) {
    remarks.emplace_back("It stands for calls into system headers, with all that they ran there.");
  } else if (function.kind == Function::Kind::kLibrary) {
    remarks.emplace_back("It is not instrumented, and was timed from the calls to it.");
  } else if (!function.skipped.empty()) {
    remarks.push_back(absl::StrCat("It is not instrumented: ", function.skipped));
  } else if (function.kind == Function::Kind::kProfiled &&
             leavesSomeOut(function.calls.certainty)) {
    remarks.emplace_back(
        "Calls that were inlined have no count, and their time is their callers'. Build with "
        "PATHPROF_PREINLINE=0 to count them all.");
  }
  if (!has_graph && graphRan(function)) {
    remarks.emplace_back(
        model.isShown(id)
            ? "This page holds the paths of only the busiest functions. pathprof-show --paths "
              "--function=NAME shows those of any."
            : "The paths and source of system headers are in a page written with --system=show.");
  }
  return remarks;
}

void writeCalls(JsonWriter& json, const Profile& profile, const CallGraph& calls, FunctionId id) {
  json.field("longest", profile.functions[id].longest.ns());
  json.field("recursive", profile.functions[id].recursive);
  json.object("callers", [&] { writeArcs(json, calls, calls.callers[id], &Arc::caller); });
  std::vector<uint32_t> callees = calls.callees[id];
  std::erase_if(callees, [&](uint32_t arc) {
    return profile.functions[calls.arcs[arc].callee].isOverhead();
  });
  json.object("callees", [&] { writeArcs(json, calls, callees, &Arc::callee); });
}

}  // namespace

Json addFunctionParts(PathModel& model, ShownNames& names, std::span<const HotPath> hot_paths,
                      PageWriter& page) {
  const Profile& profile = model.profile;
  const CallGraph calls = callGraph(profile);
  const size_t count = profile.functions.size();
  std::vector<bool> shown(count);
  for (FunctionId id = 0; id < count; ++id) shown[id] = model.isShown(id);
  HeldCode code{busiestInlinedCopies(profile, shown), {}, std::vector<size_t>(count)};
  code.has_graph = chooseGraphs(model, shown, code.copies, hot_paths);
  for (size_t first = 0; first < count; first += kFunctionsPerPart) {
    page.writePart(absl::StrCat("functions-", first / kFunctionsPerPart), [&](JsonWriter& json) {
      json.array([&] {
        for (FunctionId id = first; id < std::min(count, first + kFunctionsPerPart); ++id) {
          json.object([&] {
            json.values("remarks", remarksOn(model, id, code.has_graph[id]));
            writeCalls(json, profile, calls, id);
            if (code.has_graph[id]) code.told_paths[id] = writeExplorer(json, model, id, hot_paths);
          });
        }
      });
    });
  }
  Json table = identities(model, names, code);
  table.update(figures(profile));
  return table;
}

}  // namespace pathprof
