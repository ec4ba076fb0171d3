// The table of functions, and each function's details.
#include <algorithm>
#include <functional>
#include <utility>

#include <absl/container/flat_hash_map.h>
#include <absl/strings/str_cat.h>

#include "tools/model/call_graph.h"
#include "tools/model/inlined_copies.h"
#include "tools/model/names.h"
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

// For each function, whether the page holds its graphs: those that ran the most blocks.
std::vector<bool> chooseGraphs(const Profile& profile, std::span<const HotPath> hot_paths) {
  std::vector<std::pair<uint64_t, FunctionId>> ranked;
  for (FunctionId id = 0; id < profile.functions.size(); ++id) {
    uint64_t blocks = 0;
    for (const Variant& variant : profile.functions[id].variants) {
      for (const uint64_t count : variant.counts.blocks) addTo(blocks, count);
    }
    if (blocks > 0) ranked.emplace_back(blocks, id);
  }
  std::ranges::sort(ranked, std::greater());
  ranked.resize(std::min(ranked.size(), kMostGraphs));
  std::vector<bool> chosen(profile.functions.size());
  for (const auto& [blocks, id] : ranked) chosen[id] = true;
  for (const HotPath& path : hot_paths) chosen[path.function] = true;
  return chosen;
}

// Where the page shows the paths of a function that has no graph of its own there.
Json hostOf(const InlinedCopy& copy, const std::vector<bool>& has_graph) {
  if (!copy.ran() || !has_graph[copy.host]) return nullptr;
  return Json::array({copy.host, copy.variant, copy.block});
}

// `told_paths` is 0 for a function whose paths the page does not hold.
Json functionTable(const PathModel& model, const std::vector<bool>& has_graph,
                   const std::vector<size_t>& told_paths) {
  Columns table{"name",  "short",          "namesake", "file",      "line",   "ran",
                "calls", "callsCertainty", "self",     "selfError", "total",  "totalError",
                "cpu",   "paths",          "hasGraph", "host",      "probes", "muchCorrected"};
  const Profile& profile = model.profile;
  const std::vector<InlinedCopy> copies = busiestInlinedCopies(profile, has_graph);
  // Static functions can share a name, so a link to one also says which of the namesakes it is.
  absl::flat_hash_map<std::string, uint32_t> namesakes;
  for (FunctionId id = 0; id < profile.functions.size(); ++id) {
    const Function& function = profile.functions[id];
    const std::string name = function.name();
    bool has_paths = false;
    size_t paths = 0;
    for (const Variant& variant : function.variants) {
      has_paths |= variant.possible_paths > 0;
      paths += variant.counts.paths.size();
    }
    table.addRow(name, shortName(function.symbol), namesakes[name]++,
                 idOrNull(function.definition.file), function.definition.line,
                 function.ran() || copies[id].ran(), valueOf(function.calls),
                 function.calls.certainty, valueIf(function.timed, function.self.wall_ns),
                 errorOf(function.self),
                 valueIf(function.timed || function.total.wall_ns > 0, function.total.wall_ns),
                 errorOf(function.total), valueIf(function.timed, function.self.cpu_ns),
                 valueIf(has_paths, has_graph[id] ? told_paths[id] : paths), has_graph[id],
                 has_graph[id] || !model.isShown(id) ? Json() : hostOf(copies[id], has_graph),
                 function.overhead_ns, function.muchCorrected());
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

std::vector<std::string> remarksOn(const Function& function, bool has_graph) {
  std::vector<std::string> remarks;
  if (function.isOverhead()) {
    return {
        "This is not the program's code, but an estimate of what pathprof's probes cost. It was "
        "taken out of the functions' self times, and is still in their totals."};
  }
  if (function.kind == Function::Kind::kLibrary) {
    remarks.emplace_back("It is not instrumented, and was timed from the calls to it.");
  } else if (!function.skipped.empty()) {
    remarks.push_back(absl::StrCat("It is not instrumented: ", function.skipped));
  } else if (function.kind == Function::Kind::kProfiled && !function.calls.exact()) {
    remarks.emplace_back(
        "Calls that were inlined have no count, and their time is their callers'. Build with "
        "PATHPROF_PREINLINE=0 to count them all.");
  }
  if (function.recursive)
    remarks.emplace_back("It is recursive. Its total counts each moment once.");
  if (function.muchCorrected()) {
    remarks.emplace_back(
        "The probes' cost that was taken out is more than the self time that is left, so that "
        "rests on the correction.");
  } else if (function.timed && function.self.rough()) {
    remarks.emplace_back("Its self time rests on too few samples to be more than a guess.");
  }
  if (!has_graph && graphRan(function)) {
    remarks.emplace_back(
        "This page holds the paths of only the busiest functions. pathprof-show --paths "
        "--function=NAME shows those of any.");
  }
  return remarks;
}

void writeDetails(JsonWriter& json, const Profile& profile, const CallGraph& calls, FunctionId id,
                  bool has_graph) {
  json.values("remarks", remarksOn(profile.functions[id], has_graph));
  json.field("longest", profile.functions[id].longest.ns());
  json.object("callers", [&] { writeArcs(json, calls, calls.callers[id], &Arc::caller); });
  std::vector<uint32_t> callees = calls.callees[id];
  std::erase_if(callees, [&](uint32_t arc) {
    return profile.functions[calls.arcs[arc].callee].isOverhead();
  });
  json.object("callees", [&] { writeArcs(json, calls, callees, &Arc::callee); });
}

}  // namespace

Json addFunctionParts(PathModel& model, std::span<const HotPath> hot_paths, PageWriter& page) {
  const Profile& profile = model.profile;
  const CallGraph calls = callGraph(profile);
  const std::vector<bool> has_graph = chooseGraphs(profile, hot_paths);
  const size_t count = profile.functions.size();
  std::vector<size_t> told_paths(count);
  for (size_t first = 0; first < count; first += kFunctionsPerPart) {
    page.writePart(absl::StrCat("functions-", first / kFunctionsPerPart), [&](JsonWriter& json) {
      json.array([&] {
        for (FunctionId id = first; id < std::min(count, first + kFunctionsPerPart); ++id) {
          json.object([&] {
            writeDetails(json, profile, calls, id, has_graph[id]);
            if (has_graph[id]) told_paths[id] = writeExplorer(json, model, id, hot_paths);
          });
        }
      });
    });
  }
  return functionTable(model, has_graph, told_paths);
}

}  // namespace pathprof
