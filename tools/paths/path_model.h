// Paths, loops and branches in the source's own terms. Every report takes them from here:
//   source_paths.h   a function's paths, and the hottest of all
//   usual_ways.h     those joined across loops
//   loops.h          loops, with their trips and their pairs of trips
//   branches.h       how each decision went
//   correlations.h   the decisions that go together
#pragma once

#include <compare>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "tools/paths/block_times.h"
#include "tools/paths/loop_forest.h"
#include "tools/paths/wording.h"

namespace pathprof {

// Where a path begins or ends.
struct Waypoint {
  enum class Kind : uint8_t {
    kEntry,
    kLoop,
    kLine,  // After setjmp or a suspension, or where a very large function's paths were split.
    kReturn,
    kException,  // It leaves the function.
    kNoReturn,   // A call that cannot come back.
    kEnd,        // One of the last three: format 1.0 does not say which.
  };

  Kind kind = Kind::kEntry;
  DecisionId loop = kNone;
  SourceLine at = {};      // For a loop in a system header, the user's line that leads to it.
  bool is_repeat = false;  // The path ends by going back to the head of a loop that it is in.

  auto operator<=>(const Waypoint&) const = default;

  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const Waypoint& it) {
    return Hash::combine(std::move(hash), it.kind, it.loop, it.at, it.is_repeat);
  }
};

// An outcome on a path, and the block that made its decision.
struct Told {
  OutcomeId outcome = kNone;
  uint32_t block = 0;
};

// One variant's graph.
class SourceGraph {
 public:
  SourceGraph(const Profile& profile, Decisions& decisions, const Variant& variant);

  bool isDescribed() const;  // It is not of format 1.0.

  // An index into the variant's `counts.edges`.
  uint32_t edgeOf(PathStep step) const { return first_edge_[step.block] + step.edge; }
  uint32_t targetOf(PathStep step) const;  // kNone where the function is left.
  const std::vector<std::vector<EdgeOutcome>>& outcomes() const { return edges_; }
  const std::vector<EdgeOutcome>& outcomesOn(PathStep step) const { return edges_[edgeOf(step)]; }

  // Replaces `told`.
  void tell(std::span<const PathStep> steps, std::vector<Told>& told) const;

  Waypoint startAt(uint32_t block) const;
  Waypoint endAfter(PathStep last) const;

  const Variant& variant;
  const proto::Graph& described;
  const LoopForest forest;
  const PathDecoder decoder;

 private:
  const Profile& profile_;
  std::vector<std::vector<EdgeOutcome>> edges_;
  std::vector<uint32_t> first_edge_;
  std::vector<DecisionId> loop_names_;
  std::vector<bool> system_loops_;
};

struct PathOptions {
  SourceOptions source = {};
  DecisionOptions decisions = {};
  Clock clock = Clock::kWall;
};

class PathModel {
 public:
  PathModel(const Profile& profile, const PathOptions& options);

  SourceGraph graph(const Variant& variant) { return {profile, decisions, variant}; }
  BlockTimes& times();

  // "from the entry to return", "round the loop at line 12".
  std::string course(const Waypoint& from, const Waypoint& to, FileId home);
  std::string name(const Waypoint& point, FileId home);

  // Whether reports tell of the function's decisions.
  bool isShown(FunctionId id) const;

  const Profile& profile;
  SourceWords source;
  Decisions decisions;
  Wording wording;

 private:
  Clock clock_;
  std::unique_ptr<BlockTimes> times_;
};

}  // namespace pathprof
