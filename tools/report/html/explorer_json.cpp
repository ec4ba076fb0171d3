// Blocks, edges and outcomes are named by their indices. All words are made here, so that the page
// says what the terminal does.
#include "tools/report/html/explorer_json.h"

#include <algorithm>
#include <numeric>

#include <absl/container/flat_hash_set.h>

#include "proto/module.pb.h"
#include "tools/model/count_words.h"
#include "tools/paths/branches.h"
#include "tools/paths/correlations.h"
#include "tools/paths/usual_ways.h"
#include "tools/report/html/json_figures.h"

namespace pathprof {
namespace {

constexpr size_t kMostPathsByEachOrder = 100;
constexpr size_t kMostCorrelations = 8;

// A file and a line as one number, which the page can keep in sets.
uint64_t placeOf(SourceLine at) { return at.known() ? uint64_t{at.file} << 32 | at.line : 0; }

// The costliest first.
std::vector<uint32_t> choosePaths(const std::vector<SourcePath>& paths, FunctionId id,
                                  std::span<const HotPath> hot_paths) {
  std::vector<uint32_t> chosen(paths.size());
  std::iota(chosen.begin(), chosen.end(), 0);
  std::ranges::sort(chosen, {}, [&](uint32_t i) { return std::pair(-paths[i].ns(), i); });
  size_t place = 0;
  std::erase_if(chosen, [&](uint32_t i) {
    const auto is_this = [&](const HotPath& hot) { return hot.function == id && hot.index == i; };
    return place++ >= kMostPathsByEachOrder && i >= kMostPathsByEachOrder &&
           std::ranges::none_of(hot_paths, is_this);
  });
  return chosen;
}

// A path's name goes by its count, so links have its numbers, which hold in any profile of the
// build. They are text, as JavaScript's numbers have only 53 bits.
std::vector<std::vector<std::string>> numbersOf(const Function& function,
                                                const FunctionPaths& all) {
  constexpr size_t kMostNumbers = 16;
  std::vector<std::vector<std::string>> numbers(all.paths.size());
  for (uint32_t variant = 0; variant < all.members.size(); ++variant) {
    for (size_t i = 0; i < all.members[variant].size(); ++i) {
      const uint32_t path = all.members[variant][i].path;
      if (all.paths[path].variant != variant || numbers[path].size() == kMostNumbers) continue;
      numbers[path].push_back(std::to_string(function.variants[variant].counts.paths[i].number));
    }
  }
  return numbers;
}

// In `} else if (rare) {`, the brace has the destructors and the jump of the arm before it. A path
// that runs only those has not come to the line, as its reader sees it.
bool endsArm(PathModel& model, SourceLine at, uint32_t column) {
  const absl::StatusOr<SourceText>& source = model.source.source(at.file);
  if (!source.ok() || at.line > source->lines.size()) return false;
  std::string_view rest = source->lines[at.line - 1];
  if (column == 0 || column > rest.size() || rest[column - 1] != '}') return false;
  rest.remove_prefix(column);
  return rest.substr(std::min(rest.find_first_not_of(" \t"), rest.size())).starts_with("else");
}

// The lines of a block's code, each followed by the calls that brought it in by inlining.
std::vector<SourceLine> linesOf(PathModel& model, const Unit& unit, const proto::Block& block,
                                bool with_system) {
  std::vector<SourceLine> lines;
  absl::flat_hash_set<uint32_t> seen;
  for (uint32_t location : block.locations()) {
    while (location != 0 && seen.insert(location).second) {
      const SourceLine at = unit.line(location);
      const proto::Location& described = unit.description->locations(location - 1);
      location = described.inlined_at();
      if (!at.known() || (!with_system && model.profile.files[at.file].is_system)) continue;
      if (!lines.empty() && lines.back() == at) continue;
      if (!endsArm(model, at, described.column())) lines.push_back(at);
    }
  }
  return lines;
}

class ExplorerWriter {
 public:
  ExplorerWriter(JsonWriter& json, PathModel& model, FunctionId id)
      : json_(json),
        model_(model),
        id_(id),
        function_(model.profile.functions[id]),
        home_(function_.definition.file) {}

  size_t write(std::span<const HotPath> hot_paths) {
    json_.array("graphs", [&] {
      for (uint32_t index = 0; index < function_.variants.size(); ++index) {
        if (function_.variants[index].ran()) json_.object([&] { writeGraph(index); });
      }
    });
    const FunctionPaths all = pathsOf(model_, id_);
    const std::vector<SourcePath>& paths = all.paths;
    const std::vector<std::vector<std::string>> numbers = numbersOf(function_, all);
    uint64_t runs = 0;
    for (const SourcePath& path : paths) addTo(runs, path.count);
    json_.field("distinctPaths", paths.size());
    json_.field("pathRuns", runs);
    json_.objects("paths", choosePaths(paths, id_, hot_paths), [&](uint32_t i) {
      writePath(paths[i], i);
      json_.values("numbers", numbers[i]);
    });
    json_.objects("correlations", correlationsIn(model_.decisions, paths, kMostCorrelations),
                  [&](const Correlation& pair) {
                    json_.field("first", indexOf(pair.first));
                    json_.field("second", indexOf(pair.second));
                    json_.field("text", describe(model_, pair, home_));
                  });
    json_.objects("usualWays", commonWays(model_, id_),
                  [&](const UsualWay& way) { writeWay(way); });
    BranchTally tally(model_);
    tally.add(id_);
    json_.objects("outcomes", outcomes_, [&](OutcomeId each) { writeOutcome(each, tally); });
    return paths.size();
  }

 private:
  uint32_t indexOf(OutcomeId id) {
    const auto [entry, is_new] = indices_.try_emplace(id, outcomes_.size());
    if (is_new) outcomes_.push_back(id);
    return entry->second;
  }

  void writeGraph(uint32_t index) {
    const Variant& variant = function_.variants[index];
    json_.field("index", index);
    json_.object("entries", [&] { writeMarkedCount(json_, variant.entered()); });
    json_.field("hasPaths", variant.possible_paths > 0);
    json_.field("unfinished", variant.counts.unfinished);
    json_.field("exact", variant.counts.certainty == Certainty::kExact);
    const auto outcomes = model_.decisions.outcomesOf(variant);
    size_t next_edge = 0;
    const Unit& unit = model_.profile.units[variant.unit];
    const bool with_system = model_.decisions.showsSystem() || !model_.isShown(id_);
    auto described = model_.profile.graph(variant).blocks().begin();
    json_.objects("blocks", flowGraph(model_.profile, variant).blocks, [&](const FlowBlock& block) {
      writeEstimate(json_, block.entered());
      json_.field("branch", placeOf(block.branch));
      json_.array("places", [&] {
        for (const SourceLine& line : linesOf(model_, unit, *described++, with_system))
          json_.value(placeOf(line));
      });
      const Count left = block.left();
      json_.objects("edges", block.edges, [&](const FlowEdge& edge) {
        json_.field("to", edge.to);
        writeEstimate(json_, edge.taken());
        if (left.estimated()) json_.field("share", formatShare(edge.taken(), left));
        json_.array("outcomes", [&] {
          for (const auto [outcome, withdraws] : outcomes[next_edge++]) {
            if (!withdraws) json_.value(indexOf(outcome));
          }
        });
      });
    });
  }

  void writePath(const SourcePath& path, uint32_t index) {
    const std::vector<PathStep> steps = stepsOf(model_.profile, id_, path);
    json_.field("name", index + 1);
    json_.field("graph", path.variant);
    writeMarkedCount(json_, path.runs());
    json_.field("ns", wholeNumber(path.ns() + 0.5));
    json_.field("callsNs", wholeNumber(path.calls_ns + 0.5));
    json_.field("dividedNs", wholeNumber(path.divided_ns + 0.5));
    json_.field("course", model_.course(path.from, path.to, home_));
    json_.array("outcomes", [&] {
      for (const Told& told : path.told) json_.value(indexOf(told.outcome));
    });
    json_.array("blocks", [&] {
      for (const PathStep& step : steps) json_.value(step.block);
    });
    json_.array("edges", [&] {
      for (const PathStep& step : steps) json_.valueOrNull(step.edge != kNone, step.edge);
    });
  }

  void writeWay(const UsualWay& way) {
    json_.field("share", describeShare(way));
    json_.objects("steps", stepsOf(model_, way, id_), [&](const WayStep& step) {
      json_.field("place", step.place);
      json_.field("question", step.question);
      json_.field("answer", step.answer);
      json_.field("remark", step.remark);
    });
  }

  void writeOutcome(OutcomeId id, const BranchTally& tally) {
    const DecisionId decision = model_.decisions.outcome(id).decision;
    json_.field("place", placeOf(model_.decisions.decision(decision).at));
    json_.field("text", model_.wording.sentence(id, home_));
    json_.field("answer", model_.wording.answer(id));
    json_.field("share", tally.describeShareOf(id));
  }

  JsonWriter& json_;
  PathModel& model_;
  const FunctionId id_;
  const Function& function_;
  const FileId home_;
  std::vector<OutcomeId> outcomes_;
  absl::flat_hash_map<OutcomeId, uint32_t> indices_;
};

}  // namespace

size_t writeExplorer(JsonWriter& json, PathModel& model, FunctionId id,
                     std::span<const HotPath> hot_paths) {
  return ExplorerWriter(json, model, id).write(hot_paths);
}

}  // namespace pathprof
