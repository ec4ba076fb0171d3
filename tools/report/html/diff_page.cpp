// Lays two call trees over each other, by the functions that the comparison paired.
#include "tools/report/html/diff_page.h"

#include <algorithm>
#include <array>
#include <functional>

#include <absl/container/flat_hash_map.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "tools/compare/diff_report.h"
#include "tools/model/names.h"
#include "tools/report/html/json_figures.h"
#include "tools/report/html/page_writer.h"
#include "tools/report/html/report.h"

namespace pathprof {
namespace {

// Frames are named by their index in Comparison::functions. The number after the last names the
// time outside profiled code, and the next one [pathprof].
class Overlay {
 public:
  explicit Overlay(const Comparison& comparison)
      : functions_(comparison.functions), frames_{{-1, functions_.size()}} {}

  void add(size_t side, const Profile& profile, FunctionId FunctionChange::* id_of, double scale) {
    std::vector<size_t> names(profile.functions.size(), functions_.size());
    for (size_t name = 0; name < functions_.size(); ++name) {
      if (const FunctionId id = functions_[name].*id_of; id != kNone) names[id] = name;
    }
    std::vector<int64_t> placed(profile.tree.nodes.size(), -1);
    for (NodeId id = 0; id < placed.size(); ++id) {
      const Node& node = profile.tree.nodes[id];
      if (node.kind == FrameKind::kOverhead) names[node.function] = functions_.size() + 1;
      if (id > 0) placed[id] = frameFor(placed[node.parent], names[node.function]);
      Times& times = frames_[id > 0 ? placed[id] : 0].sides[side];
      times.wall_ns += scale * node.self.wall_ns;
      times.cpu_ns += scale * node.self.cpu_ns;
      if (id > 0 && profile.functions[node.function].kind == Function::Kind::kProfiled) {
        times.preempted_ns += scale * node.self.waitingNs();
      }
      times.self_variance += scale * scale * node.self.variance;
      times.total_variance += scale * scale * (id > 0 ? node.total : node.self).variance;
    }
  }

  Json tree() const {
    Columns names{"parent", "name"};
    for (const Frame& frame : frames_) names.addRow(frame.parent, frame.name);
    Json table = names.take();
    table["before"] = timesOf(0);
    table["after"] = timesOf(1);
    return table;
  }

 private:
  struct Times {
    double wall_ns = 0;
    double cpu_ns = 0;
    double preempted_ns = 0;
    double self_variance = 0;
    double total_variance = 0;
  };

  struct Frame {
    int64_t parent = -1;
    size_t name = 0;
    std::array<Times, 2> sides = {};
  };

  Json timesOf(size_t side) const {
    Columns table{"wall", "cpu", "preempted", "selfDeviation", "totalDeviation"};
    for (const Frame& frame : frames_) {
      const Times& times = frame.sides[side];
      table.addRow(times.wall_ns, times.cpu_ns, times.preempted_ns,
                   std::round(std::sqrt(times.self_variance)),
                   std::round(std::sqrt(times.total_variance)));
    }
    return table.take();
  }

  int64_t frameFor(int64_t parent, size_t name) {
    const auto [entry, added] = frame_of_call_.try_emplace({parent, name}, frames_.size());
    if (added) frames_.push_back({parent, name});
    return entry->second;
  }

  const std::vector<FunctionChange>& functions_;
  std::vector<Frame> frames_;
  absl::flat_hash_map<std::pair<int64_t, size_t>, int64_t> frame_of_call_;
};

// `doubt` gives what marks a function's figure on one side: a time's error, or a count's certainty.
Json changeTable(const DiffReport& report, Change Figures::* figure,
                 const std::function<uint64_t(const Function&, double scale)>& doubt) {
  const Comparison& comparison = report.comparison;
  const auto value = [](std::optional<double> side) { return side ? Json(*side) : Json(); };
  const auto doubt_in = [&](const Profile& profile, FunctionId id, double scale) {
    return id == kNone ? 0 : doubt(profile.functions[id], scale);
  };
  Columns table{"before", "after", "beforeDoubt", "afterDoubt", "noise", "exact"};
  for (const FunctionChange& function : comparison.functions) {
    const Change& change = function.figures.*figure;
    table.addRow(value(change.before), value(change.after),
                 doubt_in(report.before, function.before, comparison.scale_before),
                 doubt_in(report.after, function.after, comparison.scale_after),
                 std::ceil(change.noise), change.exact);
  }
  return table.take();
}

Json functionTable(const DiffReport& report) {
  Columns names{"name", "short", "namesake", "place", "onlyIn"};
  absl::flat_hash_map<std::string, uint32_t> namesakes;
  ShownNames shown = namesOf(report.comparison);
  uint32_t index = 0;
  for (const FunctionChange& function : report.comparison.functions) {
    const std::string name = demangle(function.symbol);
    const char* only_in = function.before == kNone ? "new" : function.after == kNone ? "old" : "";
    names.addRow(name, shown.of(index++), namesakes[name]++, function.place, only_in);
  }
  const auto error_of = [](Time Function::* time) {
    return [time](const Function& function, double scale) {
      return wholeNumber(scale * errorOf(function.*time));
    };
  };
  Json table = names.take();
  table["self"] = changeTable(report, &Figures::self_ns, error_of(&Function::self));
  table["cpu"] = changeTable(report, &Figures::cpu_ns, error_of(&Function::self));
  table["total"] = changeTable(report, &Figures::total_ns, error_of(&Function::total));
  table["calls"] = changeTable(report, &Figures::calls, [](const Function& function, double) {
    return static_cast<uint64_t>(function.calls.certainty);
  });
  return table;
}

Json sideJson(const ComparedProfile& side, double scale) {
  const Summary& summary = side.profile.summary;
  const auto time = [&](uint64_t ns) { return summary.has_times ? Json(scale * ns) : Json(); };
  return {{"label", side.label},
          {"command", summary.commands.empty() ? "" : summary.commands.front()},
          {"started", startOf(summary)},
          {"runs", summary.runs},
          {"compiler", absl::StrJoin(summary.compilers, "; ")},
          {"steps", shapeOf(side.profile)},
          {"summedWall", summary.wall_ns},
          {"wall", time(summary.wall_ns)},
          {"cpu", time(summary.cpu_ns)}};
}

}  // namespace

std::string htmlComparison(const ComparedProfile& before, const ComparedProfile& after,
                           const Comparison& comparison) {
  Overlay overlay(comparison);
  overlay.add(0, before.profile, &FunctionChange::before, comparison.scale_before);
  overlay.add(1, after.profile, &FunctionChange::after, comparison.scale_after);

  std::vector<std::string> warnings;
  if (comparison.per_run) {
    warnings.emplace_back(
        "The two sides have different numbers of runs, so figures are for a mean run.");
  }
  const std::vector<std::string> older = warningsAbout(before.profile);
  const std::vector<std::string> newer = warningsAbout(after.profile);
  for (const std::string& text : older) {
    warnings.push_back((std::ranges::count(newer, text) > 0 ? "Both: " : "Old: ") + text);
  }
  for (const std::string& text : newer) {
    if (std::ranges::count(older, text) == 0) warnings.push_back("New: " + text);
  }

  PageWriter page;
  page.addPart("tree", overlay.tree());
  page.addPart("index",
               {{"kind", "diff"},
                {"subject", absl::StrCat(before.label, " → ", after.label)},
                {"warnings", warnings},
                {"noise",
                 {{"errors", comparison.noise.errors},
                  {"share", comparison.noise.share},
                  {"floor", comparison.noise.floor_ns}}},
                {"before", sideJson(before, comparison.scale_before)},
                {"after", sideJson(after, comparison.scale_after)},
                {"functions", functionTable({before.profile, after.profile, comparison})}});
  return page.finish();
}

}  // namespace pathprof
