// Lays two call trees over each other, by the functions that the comparison paired.
#include "tools/report/html/diff_page.h"

#include <array>

#include <absl/container/flat_hash_map.h>
#include <absl/strings/str_cat.h>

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
      frames_[id > 0 ? placed[id] : 0].ns[side] += scale * node.self.wall_ns;
    }
  }

  Json tree() const {
    Columns table{"parent", "name", "before", "after"};
    for (const Frame& frame : frames_) {
      table.addRow(frame.parent, frame.name, frame.ns[0], frame.ns[1]);
    }
    return table.take();
  }

 private:
  struct Frame {
    int64_t parent = -1;
    size_t name = 0;
    std::array<double, 2> ns = {};
  };

  int64_t frameFor(int64_t parent, size_t name) {
    const auto [entry, added] = frame_of_call_.try_emplace({parent, name}, frames_.size());
    if (added) frames_.push_back({parent, name});
    return entry->second;
  }

  const std::vector<FunctionChange>& functions_;
  std::vector<Frame> frames_;
  absl::flat_hash_map<std::pair<int64_t, size_t>, int64_t> frame_of_call_;
};

Json changeTable(const Comparison& comparison, Change Figures::* figure) {
  const auto value = [](std::optional<double> side) { return side ? Json(*side) : Json(); };
  Columns table{"before", "after", "error", "exact"};
  for (const FunctionChange& function : comparison.functions) {
    const Change& change = function.figures.*figure;
    table.addRow(value(change.before), value(change.after), std::ceil(change.error), change.exact);
  }
  return table.take();
}

Json functionTable(const Comparison& comparison) {
  Columns names{"name", "short", "place"};
  for (const FunctionChange& function : comparison.functions) {
    names.addRow(demangle(function.symbol), shortName(function.symbol), function.place);
  }
  Json table = names.take();
  table["self"] = changeTable(comparison, &Figures::self_ns);
  table["total"] = changeTable(comparison, &Figures::total_ns);
  table["calls"] = changeTable(comparison, &Figures::calls);
  return table;
}

Json sideJson(const ComparedProfile& side, double scale) {
  const Summary& summary = side.profile.summary;
  return {{"label", side.label},
          {"wall", summary.has_times ? Json(scale * summary.wall_ns) : Json()}};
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
  for (const std::string& text : warningsAbout(before.profile)) warnings.push_back("Old: " + text);
  for (const std::string& text : warningsAbout(after.profile)) warnings.push_back("New: " + text);

  PageWriter page;
  page.addPart("tree", overlay.tree());
  page.addPart("index", {{"kind", "diff"},
                         {"subject", absl::StrCat(before.label, " → ", after.label)},
                         {"warnings", warnings},
                         {"before", sideJson(before, comparison.scale_before)},
                         {"after", sideJson(after, comparison.scale_after)},
                         {"functions", functionTable(comparison)}});
  return page.finish();
}

}  // namespace pathprof
