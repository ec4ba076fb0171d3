// The parts of the JSON report that tell of paths, loops and decisions in the source's words.
#pragma once

#include "tools/paths/source_paths.h"
#include "tools/report/json/json_writer.h"
#include "tools/report/selection/path_ranking.h"

namespace pathprof {

class PathsJson {
 public:
  PathsJson(const Profile& profile, const ViewOptions& options, JsonWriter& json)
      : model_(profile, pathOptionsOf(options)), options_(options), json_(json) {}

  // These write fields of the object that is open.
  void writePathsOf(FunctionId id);
  void writeDecision(const DecisionCounts& counts);
  void writeOutcome(OutcomeId id);
  void writeLoops();
  void writeBranches();

  PathModel& model() { return model_; }

 private:
  void writeNumberedPaths(const Function& function, uint32_t index, const FunctionPaths& paths);
  void writeSourcePath(FunctionId id, const SourcePath& path);
  void writeUsualWays(FunctionId id);
  void writeLoop(const SourceLoop& loop);
  void writeWaypoint(const char* key, const Waypoint& point);
  void writeQuestion(DecisionId id);
  void writeTime(const char* key, double ns);
  size_t limit() const { return options_.top.value_or(kNoLimit); }

  PathModel model_;
  const ViewOptions& options_;
  JsonWriter& json_;
};

void writePlace(JsonWriter& json, const Profile& profile, SourceLine at);
const char* nameOf(Certainty certainty);

// Writes the error of an estimate, and nothing for any other count.
void writeError(JsonWriter& json, const char* key, Count count);

}  // namespace pathprof
