// --callgraph: each function between its callers and its callees, as gprof lays them out.
#include <algorithm>

#include <absl/strings/str_cat.h>

#include "tools/base/text.h"
#include "tools/model/call_graph.h"
#include "tools/report/text/views.h"

namespace pathprof {
namespace {

constexpr size_t kDefaultFunctions = 30;

void addArcs(Report& report, const CallGraph& graph, std::vector<uint32_t> arcs,
             FunctionId Arc::* other, Table& table) {
  std::ranges::sort(arcs, std::greater(), [&](uint32_t arc) {
    return std::pair(report.ns(graph.arcs[arc].total), ~arc);
  });
  for (const uint32_t index : arcs) {
    const Arc& arc = graph.arcs[index];
    const Function& callee = report.profile().functions[arc.callee];
    if (callee.isOverhead()) continue;
    const bool has_total = !arc.recursive || arc.total.wall_ns > 0;
    std::string calls = report.count(arc.calls).text;
    if (arc.calls.known() && callee.calls.known() && callee.kind != Function::Kind::kGroup) {
      const Count all{saturatingAdd(callee.calls.value, callee.resumptions),
                      callee.calls.certainty};
      absl::StrAppend(&calls, "/", report.count(all).text);
    }
    table.add({has_total ? report.percent(report.ns(arc.total)) : "",
               has_total ? report.time(arc.total) : "",
               arc.calls.known() || arc.self.wall_ns > 0 ? report.time(arc.self) : "", "", calls},
              {{other == &Arc::caller ? "  from " : "  to ", Style::kFaint},
               report.name(arc.*other),
               {arc.recursive ? " [recursive]" : "", Style::kTag},
               "  ",
               report.at(arc.site)});
  }
}

}  // namespace

void printCallGraph(Report& report) {
  const Profile& profile = report.profile();
  const CallGraph graph = callGraph(profile);
  std::vector<FunctionId> ids = rankFunctions(profile, report.options(), SortKey::kTotal);
  std::erase_if(ids, [&](FunctionId id) {
    return graph.callers[id].empty() || profile.functions[id].isOverhead();
  });
  const size_t shown = std::min(ids.size(), report.options().top.value_or(kDefaultFunctions));

  report.heading("Call graph", "callers above and callees below, with the " + report.clockName() +
                                   " time of those calls");
  Table table({"total", "", "self", "probes", "calls", report.rowNoun()}, 2);
  table.dropIfNarrow({3, 2});
  for (size_t i = 0; i < shown; ++i) {
    const Function& function = profile.functions[ids[i]];
    if (i > 0) table.add({}, {});
    addArcs(report, graph, graph.callers[ids[i]], &Arc::caller, table);
    table.add({report.percent(report.ns(function.total)),
               {report.time(function.total).text, Style::kBold},
               function.timed ? report.time(function.self) : "-",
               report.probes(function.overhead_ns),
               report.calls(ids[i])},
              report.nameAndPlace(ids[i]));
    addArcs(report, graph, graph.callees[ids[i]], &Arc::callee, table);
  }
  table.print(report);
  report.more(ids.size() - shown, "function");
}

}  // namespace pathprof
