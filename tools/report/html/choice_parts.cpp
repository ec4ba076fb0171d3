// The program's hottest loops and its commonest decisions.
#include <vector>

#include "tools/base/first.h"
#include "tools/paths/correlations.h"
#include "tools/paths/loop_ways.h"
#include "tools/paths/trip_pairs.h"
#include "tools/report/html/json_figures.h"
#include "tools/report/html/report_parts.h"

namespace pathprof {
namespace {

constexpr size_t kMostLoops = 60;
constexpr size_t kMostDecisionsListed = 200;
constexpr size_t kMostFindings = 30;

void writeSubject(JsonWriter& json, PathModel& model, DecisionId id) {
  const Decision& decision = model.decisions.decision(id);
  json.field("function", decision.function);
  json.fieldOrNull("file", decision.at.known(), decision.at.file);
  json.field("line", decision.at.line);
  json.field("text", model.wording.subject(id, kNone));
}

void writeLoop(JsonWriter& json, PathModel& model, const SourceLoop& loop) {
  writeSubject(json, model, loop.name);
  json.field("ns", wholeNumber(loop.ns + 0.5));
  json.field("counts", describeCounts(loop));
  json.objects("histogram", loop.histogram(), [&](const SourceLoop::Bucket& bucket) {
    json.field("trips", bucket.name());
    json.field("count", bucket.count);
  });
  json.objects("ways", commonWays(model, loop), [&](const ToldWay& way) {
    json.field("leaves", way.leaves);
    json.real("share", way.share);
    json.field("markedShare", way.marked_share);
    json.field("text", way.text);
  });
}

void writeDecision(JsonWriter& json, PathModel& model, const DecisionCounts& counts) {
  writeSubject(json, model, counts.decision);
  writeMarkedCount(json, counts.count);
  json.objects("arms", counts.taken(), [&](const DecisionCounts::Arm& arm) {
    json.field("answer", model.wording.answer(arm.outcome));
    writeMarkedCount(json, counts.countOf(arm));
    json.field("share", counts.describeShareOf(arm));
  });
}

}  // namespace

void addChoiceParts(PathModel& model, const HeldFiles& held,
                    const std::vector<DecisionCounts>& decisions, PageWriter& page) {
  const FunctionFilter all = [](FunctionId) { return true; };
  page.writePart("loops", [&](JsonWriter& json) {
    json.object([&] {
      std::vector<SourceLoop> loops =
          sourceLoops(model, [&](FunctionId id) { return held.isHost(id); });
      std::erase_if(loops, [&](const SourceLoop& loop) {
        return !held.holds(model.decisions.decision(loop.name).at);
      });
      json.field("count", loops.size());
      json.objects("loops", firstOf(loops, kMostLoops),
                   [&](const SourceLoop& loop) { writeLoop(json, model, loop); });
    });
  });
  page.writePart("branches", [&](JsonWriter& json) {
    json.object([&] {
      json.field("count", decisions.size());
      json.objects("decisions", firstOf(decisions, kMostDecisionsListed),
                   [&](const DecisionCounts& counts) { writeDecision(json, model, counts); });
      json.objects("correlations", strongestCorrelations(model, kMostFindings, all),
                   [&](const Correlation& pair) {
                     json.field("function", pair.function);
                     json.field("text",
                                describe(model, pair,
                                         model.profile.functions[pair.function].definition.file));
                   });
      json.objects("pairs", keepOnlyFirst(tripPairs(model, all), kMostFindings),
                   [&](const TripPair& pair) {
                     writeSubject(json, model, pair.loop);
                     json.field("first", pair.first.label);
                     json.field("second", pair.second.label);
                     json.field("count", pair.count);
                     json.field("ofLoop", pair.of_loop);
                   });
    });
  });
}

}  // namespace pathprof
