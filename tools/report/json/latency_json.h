// The parts of the JSON report that tell of latencies and slow calls.
#pragma once

#include <map>

#include "tools/latency/slow_calls.h"
#include "tools/report/json/paths_json.h"

namespace pathprof {

class LatencyJson {
 public:
  LatencyJson(PathsJson& paths, const ViewOptions& options, JsonWriter& json);

  // These write fields of the object that is open, or nothing if there is nothing to tell.
  void writeLatencyOf(FunctionId id);
  void writeGlobs();

 private:
  void writeSlowest(const FunctionLatency& latency);
  void writeCall(SlowCalls& slow, const SlowCall& call);
  void writeAccount(const Account& account);
  void writeTime(const PartTime& time);
  void writeRates(const char* key, const std::vector<OutcomeRates>& outcomes);
  void writeNames(const char* key, const std::vector<FunctionId>& functions);

  PathsJson& paths_;
  const Profile& profile_;
  const ViewOptions& options_;
  JsonWriter& json_;
  std::map<FunctionId, FunctionLatency> latencies_;
};

}  // namespace pathprof
