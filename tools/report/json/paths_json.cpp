#include "tools/report/json/paths_json.h"

#include <algorithm>

#include "proto/module.pb.h"
#include "tools/base/first.h"
#include "tools/paths/correlations.h"
#include "tools/paths/loop_ways.h"
#include "tools/paths/trip_pairs.h"
#include "tools/paths/usual_ways.h"

namespace pathprof {
namespace {

constexpr size_t kMostWays = 10;

void writeOwnLines(JsonWriter& json, const Function& function, std::vector<SourceLine> lines) {
  if (!function.definition.known()) return;
  std::erase_if(lines, [&](SourceLine at) { return at.file != function.definition.file; });
  std::ranges::sort(lines);
  lines.erase(std::ranges::unique(lines).begin(), lines.end());
  json.array("lines", [&] {
    for (const SourceLine at : lines) json.value(at.line);
  });
}

// For the things whose counts are exact unless they are estimates.
void writeCount(JsonWriter& json, Count count) {
  json.field("count", count.value);
  if (count.estimated()) json.field("certainty", nameOf(count.certainty));
  writeError(json, "count_error", count);
}

}  // namespace

void writePlace(JsonWriter& json, const Profile& profile, SourceLine at) {
  json.fieldOrNull("file", at.known(),
                   at.known() ? std::string_view(profile.files[at.file].path) : "");
  json.fieldOrNull("line", at.known(), at.line);
}

const char* nameOf(Certainty certainty) {
  constexpr const char* kNames[] = {"exact",   "lower_bound", "approximate",
                                    "unknown", "estimate",    "estimate_of_part"};
  return kNames[static_cast<size_t>(certainty)];
}

void writeError(JsonWriter& json, const char* key, Count count) {
  if (count.estimated()) json.field(key, wholeNumber(std::ceil(double{count.error})));
}

void PathsJson::writeTime(const char* key, double ns) {
  json_.fieldOrNull(key, model_.profile.summary.has_times, wholeNumber(ns + 0.5));
}

void PathsJson::writeQuestion(DecisionId id) {
  const Decision& decision = model_.decisions.decision(id);
  const std::string text = model_.wording.question(id);
  json_.fieldOrNull("text", !text.empty(), text);
  writePlace(json_, model_.profile, decision.at);
  json_.fieldOrNull("column", decision.column != 0, decision.column);
}

void PathsJson::writeOutcome(OutcomeId id) {
  writeQuestion(model_.decisions.outcome(id).decision);
  json_.field("outcome", model_.wording.answer(id));
}

void PathsJson::writeWaypoint(const char* key, const Waypoint& point) {
  constexpr const char* kKinds[] = {"entry",     "loop",      "line", "return",
                                    "exception", "no_return", "end"};
  const bool is_users_loop = point.loop != kNone && !point.at.known();
  json_.object(key, [&] {
    json_.field("kind", kKinds[static_cast<size_t>(point.kind)]);
    writePlace(json_, model_.profile,
               is_users_loop ? model_.decisions.decision(point.loop).at : point.at);
  });
}

void PathsJson::writePathsOf(FunctionId id) {
  const Function& function = model_.profile.functions[id];
  const FunctionPaths all = pathsOf(model_, id);
  json_.array("paths", [&] {
    for (uint32_t i = 0; i < function.variants.size(); ++i) writeNumberedPaths(function, i, all);
  });
  if (!options_.paths) return;
  json_.objects("source_paths", all.paths, [&](const SourcePath& path) {
    json_.field("path", &path - all.paths.data() + 1);
    writeSourcePath(id, path);
  });
  writeUsualWays(id);
}

void PathsJson::writeNumberedPaths(const Function& function, uint32_t index,
                                   const FunctionPaths& all) {
  const Variant& variant = function.variants[index];
  if (variant.counts.paths.empty()) return;
  const proto::Graph& graph = model_.profile.graph(variant);
  const PathDecoder decoder(graph);
  std::vector<PathStep> steps;
  for (size_t i = 0; i < variant.counts.paths.size(); ++i) {
    const FunctionPaths::Member& member = all.members[index][i];
    decoder.decode(variant.counts.paths[i].number, steps);
    json_.object([&] {
      writeCount(json_, variant.counts.ofPath(variant.counts.paths[i]));
      json_.field("path", member.path + 1);
      writeTime("total_ns", member.own_ns + member.calls_ns);
      writeTime("self_ns", member.own_ns);
      json_.field("variant", index);
      json_.field("number", variant.counts.paths[i].number);
      json_.array("blocks", [&] {
        for (const PathStep& step : steps) json_.value(step.block);
      });
      const auto [last, edge] = steps.back();
      json_.fieldOrNull("next_block", edge != kNone,
                        edge != kNone ? graph.blocks(last).edges(edge).to() : 0);
      writeOwnLines(json_, function, pathLines(model_.profile, variant, steps));
    });
  }
}

void PathsJson::writeSourcePath(FunctionId id, const SourcePath& path) {
  const Function& function = model_.profile.functions[id];
  writeCount(json_, path.runs());
  writeTime("total_ns", path.ns());
  writeTime("self_ns", path.own_ns);
  writeTime("divided_ns", path.divided_ns);
  writeWaypoint("from", path.from);
  writeWaypoint("to", path.to);
  writeOwnLines(json_, function,
                pathLines(model_.profile, function.variants[path.variant],
                          stepsOf(model_.profile, id, path)));
  json_.objects("decisions", path.told, [&](const Told& told) { writeOutcome(told.outcome); });
}

void PathsJson::writeUsualWays(FunctionId id) {
  json_.objects("usual_ways", usualWays(model_, id, kMostWays), [&](const UsualWay& way) {
    json_.real("share", way.share);
    json_.field("exact", way.isExact());
    json_.objects("legs", way.legs, [&](const UsualWay::Leg& leg) {
      json_.field("exact", leg.joins_exactly);
      json_.objects("decisions", leg.outcomes, [&](OutcomeId each) { writeOutcome(each); });
      writeWaypoint("to", leg.to);
      if (leg.to.kind == Waypoint::Kind::kLoop && leg.loop.hasMean())
        json_.real("mean_trips", leg.loop.mean());
    });
  });
}

void PathsJson::writeLoop(const SourceLoop& loop) {
  const FunctionId function = model_.decisions.decision(loop.name).function;
  json_.field("function", function);
  json_.field("name", model_.profile.name(function));
  writeQuestion(loop.name);
  json_.field("entries", loop.entries.value);
  json_.field("trips", loop.trips.value);
  json_.field("certainty", nameOf(combine(loop.entries.certainty, loop.trips.certainty)));
  writeError(json_, "entries_error", loop.entries);
  writeError(json_, "trips_error", loop.trips);
  if (loop.hasMean()) json_.real("mean", loop.mean());
  writeTime("total_ns", loop.ns);
  if (loop.has_lengths) {
    json_.objects("histogram", loop.histogram(), [&](const SourceLoop::Bucket& bucket) {
      json_.field("min", bucket.min);
      json_.field("max", bucket.max);
      json_.field("count", bucket.count);
    });
    json_.fieldOrNull("longest", !loop.lengths.empty(), loop.longest());
  }
  if (!model_.profile.summary.has_paths) return;
  const LoopWays ways = waysOf(model_, loop);
  const auto write_way = [&](const LoopWay& way) {
    writeCount(json_, way.count);
    if (way.after.kind != Waypoint::Kind::kEntry) writeWaypoint("after", way.after);
    json_.objects("decisions", way.outcomes, [&](OutcomeId each) { writeOutcome(each); });
  };
  json_.objects("ways_round", firstOf(ways.round, kMostWays), write_way);
  json_.objects("ways_out", firstOf(ways.out, kMostWays), write_way);
}

void PathsJson::writeLoops() {
  const std::vector<SourceLoop> loops = rankLoops(model_, options_);
  json_.objects("loops", firstOf(loops, limit()), [&](const SourceLoop& loop) { writeLoop(loop); });
}

void PathsJson::writeDecision(const DecisionCounts& counts) {
  constexpr const char* kKinds[] = {"condition", "switch", "range", "merged",
                                    "loop",      "branch", "call"};
  const Decision& decision = model_.decisions.decision(counts.decision);
  json_.field("function", decision.function);
  json_.field("kind", kKinds[static_cast<size_t>(decision.kind)]);
  writeQuestion(counts.decision);
  json_.field("count", counts.count.value);
  json_.field("certainty", nameOf(counts.count.certainty));
  writeError(json_, "count_error", counts.count);
  json_.objects("arms", counts.arms, [&](const DecisionCounts::Arm& arm) {
    json_.field("label", model_.wording.answer(arm.outcome));
    writeCount(json_, counts.countOf(arm));
    const SourceLine at = model_.decisions.outcome(arm.outcome).at;
    if (at.known()) writePlace(json_, model_.profile, at);
  });
}

void PathsJson::writeBranches() {
  const std::vector<DecisionCounts> all = rankDecisions(model_, options_);
  json_.objects("branches", firstOf(all, limit()),
                [&](const DecisionCounts& counts) { writeDecision(counts); });
  if (!model_.profile.summary.has_paths) return;
  const FunctionFilter keep = [&](FunctionId id) { return options_.selects(id); };
  json_.objects("correlations", strongestCorrelations(model_, limit(), keep),
                [&](const Correlation& pair) {
                  json_.field("function", pair.function);
                  json_.object("first", [&] { writeOutcome(pair.first); });
                  json_.object("second", [&] { writeOutcome(pair.second); });
                  json_.field("with_first", pair.with_first);
                  json_.field("both", pair.both);
                  json_.field("without_first", pair.without_first);
                  json_.field("second_alone", pair.second_alone);
                  json_.field("saving", pair.saving());
                  if (pair.runs_per_sighting > 0)
                    json_.field("certainty", nameOf(Certainty::kEstimate));
                });
  if (!countsPairs(model_.profile)) return;
  const std::vector<TripPair> pairs = tripPairs(model_, keep);
  json_.objects("pairs", firstOf(pairs, limit()), [&](const TripPair& pair) {
    json_.field("function", model_.decisions.decision(pair.loop).function);
    json_.object("loop", [&] { writeQuestion(pair.loop); });
    for (const auto& [key, trip] :
         {std::pair("first", &pair.first), std::pair("second", &pair.second)}) {
      json_.object(key, [&] {
        json_.field("label", trip->label);
        writePlace(json_, model_.profile, trip->at);
      });
    }
    json_.field("count", pair.count);
  });
}

}  // namespace pathprof
