// pathprof-diff's JSON. Functions and paths are written one at a time, since there can be very
// many.
#include "tools/report/json/diff_json.h"

#include <algorithm>
#include <cmath>
#include <ostream>
#include <tuple>
#include <utility>

#include <nlohmann/json.hpp>

#include "tools/compare/latency_change.h"
#include "tools/compare/path_describer.h"
#include "tools/model/names.h"

namespace pathprof {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::pair<const char*, Change Figures::*> kFigures[] = {
    {"self_ns", &Figures::self_ns},
    {"cpu_ns", &Figures::cpu_ns},
    {"total_ns", &Figures::total_ns},
    {"calls", &Figures::calls},
    {"instructions", &Figures::instructions}};

std::string keyOf(Change Figures::* figure) {
  if (const LatencyFigure* latency = asLatency(figure)) return std::string(latency->name) + "_ns";
  return std::ranges::find(kFigures, figure, &std::pair<const char*, Change Figures::*>::second)
      ->first;
}

Json number(std::optional<double> value) {
  if (!value) return nullptr;
  const bool whole = *value == std::round(*value) && std::abs(*value) < 0x1p63;
  return whole ? Json(static_cast<int64_t>(*value)) : Json(*value);
}

Json toJson(const Change& change) {
  return {{"old", number(change.before)},
          {"new", number(change.after)},
          {"change", change.known() ? number(change.delta()) : nullptr},
          {"percent", number(change.percent())},
          {"error", number(std::round(change.error))},
          {"noise", number(std::round(change.noise))},
          {"exact", change.exact}};
}

Json withFigures(Json object, const Figures& figures) {
  for (const auto& [name, figure] : kFigures) object[name] = toJson(figures.*figure);
  return object;
}

Json toJson(const Summary& summary) {
  return {{"commands", summary.commands},
          {"runs", summary.runs},
          {"has_estimates", summary.has_estimates},
          {"start_unix_ns", summary.start_unix_ns}};
}

Json toJson(const FunctionChange& function) {
  Json object = withFigures({{"name", demangle(function.symbol)},
                             {"symbol", function.symbol},
                             {"place", function.place.empty() ? Json() : Json(function.place)},
                             {"in_old", function.before != kNone},
                             {"in_new", function.after != kNone}},
                            function.figures);
  for (const LatencyFigure& each : kLatencyFigures) {
    const Change& change = function.figures.*each.figure;
    if (change.before || change.after) object["latency"][keyOf(each.figure)] = toJson(change);
  }
  object["path_shift"] = number(function.path_shift);
  return object;
}

Json toJson(const std::vector<Regression>& all) {
  Json regressions = Json::array();
  for (const Regression& regression : all) {
    Json entry = {
        {"function", regression.function ? Json(demangle(regression.function->symbol)) : Json()},
        {"figure", keyOf(regression.figure)}};
    entry.update(toJson(regression.change));
    regressions.push_back(std::move(entry));
  }
  return regressions;
}

Json gateJson(const DiffReport& report) {
  if (!report.gate) return nullptr;
  constexpr const char* kChecked[] = {"counts", "time", "cpu"};
  return {{"fail_above", report.gate->percent},
          {"fail_on", report.gate->on == Gate::On::kLatency
                          ? asLatency(report.gate->latency)->name
                          : kChecked[static_cast<size_t>(report.gate->on)]},
          {"passed", report.regressions.empty()},
          {"regressions", toJson(report.regressions)},
          {"unchecked_growth", toJson(report.unchecked)},
          {"undecided", toJson(report.undecided)}};
}

std::string dump(const Json& json) {
  return json.dump(-1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace);
}

void printFunction(const DiffReport& report, const FunctionChange& function, std::ostream& out) {
  std::string unclosed = dump(toJson(function));
  unclosed.pop_back();
  out << unclosed << ",\"paths\":" << (function.path_shift ? "[" : "null");
  PathDescriber describer(*report.comparison.paths, function);
  const char* separator = "";
  for (const PathChange& path : function.paths) {
    out << std::exchange(separator, ",")
        << dump({{"decisions", describer.decisionsOf(path)},
                 {"old", number(path.count.before)},
                 {"new", number(path.count.after)},
                 {"error", number(std::round(path.count.error))},
                 {"exact", path.count.exact},
                 {"old_share", path.share_before},
                 {"new_share", path.share_after}});
  }
  out << (function.path_shift ? "]}" : "}");
}

}  // namespace

void printDiffJson(const DiffReport& report, std::ostream& out) {
  std::vector<const FunctionChange*> functions;
  functions.reserve(report.comparison.functions.size());
  for (const FunctionChange& function : report.comparison.functions) functions.push_back(&function);
  std::ranges::sort(functions, {}, [](const FunctionChange* function) {
    const Figures& figures = function->figures;
    return std::tuple(-std::abs(figures.self_ns.delta()), -std::abs(figures.instructions.delta()),
                      function);
  });

  out << "{\"old\":" << dump(toJson(report.before.summary))
      << ",\n\"new\":" << dump(toJson(report.after.summary))
      << ",\n\"per_run\":" << dump(report.comparison.per_run)
      << ",\n\"whole\":" << dump(withFigures({}, report.comparison.whole))
      << ",\n\"overhead_ns\":" << dump(toJson(report.comparison.overhead_ns))
      << ",\n\"gate\":" << dump(gateJson(report)) << ",\n\"functions\":[";
  const char* separator = "\n";
  for (const FunctionChange* function : functions) {
    out << std::exchange(separator, ",\n");
    printFunction(report, *function, out);
  }
  out << "\n]}\n";
}

}  // namespace pathprof
