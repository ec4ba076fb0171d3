#include "tools/paths/path_model.h"

#include <algorithm>

#include <absl/strings/str_cat.h>

#include "proto/module.pb.h"
#include "tools/model/names.h"

namespace pathprof {

SourceGraph::SourceGraph(const Profile& profile, Decisions& decisions, const Variant& variant)
    : variant(variant),
      described(profile.graph(variant)),
      forest(described),
      decoder(described),
      profile_(profile),
      edges_(decisions.outcomesOf(variant)) {
  uint32_t edges = 0;
  for (const proto::Block& block : described.blocks()) {
    first_edge_.push_back(std::exchange(edges, edges + block.edges_size()));
  }
  const uint32_t count = forest.loops.size();
  for (uint32_t loop = 0; loop < count; ++loop) {
    loop_names_.push_back(
        decisions.loopAt(variant, forest.loops[loop].head, count - 1 - loop, count));
    system_loops_.push_back(decisions.decision(loop_names_.back()).in_system_header);
  }
}

bool SourceGraph::isDescribed() const {
  return profile_.units[variant.unit].description->has_decisions();
}

uint32_t SourceGraph::targetOf(PathStep step) const {
  return step.edge == kNone ? kNone : described.blocks(step.block).edges(step.edge).to();
}

void SourceGraph::tell(std::span<const PathStep> steps, std::vector<Told>& told) const {
  told.clear();
  std::vector<OutcomeId> withdrawn;
  for (const PathStep step : steps) {
    if (step.edge == kNone) continue;
    for (const auto [id, withdraws] : outcomesOn(step)) {
      const auto found = std::ranges::find(withdrawn, id);
      if (withdraws) {
        withdrawn.push_back(id);
      } else if (found != withdrawn.end()) {
        withdrawn.erase(found);
      } else {
        told.push_back({id, step.block});
      }
    }
  }
}

Waypoint SourceGraph::startAt(uint32_t block) const {
  if (block == 0) return {};
  const uint32_t loop = forest.headedBy(block);
  if (loop != kNone && !system_loops_[loop]) return {Waypoint::Kind::kLoop, loop_names_[loop]};
  const Unit& unit = profile_.units[variant.unit];
  const uint32_t location = firstLocationFrom(profile_, variant, block);
  const SourceLine at = unit.line(outsideSystemHeaders(profile_, unit, location));
  if (loop == kNone) return {Waypoint::Kind::kLine, kNone, at};
  const bool has_caller = at.known() && !profile_.files[at.file].is_system;
  return {Waypoint::Kind::kLoop, loop_names_[loop], has_caller ? at : SourceLine()};
}

Waypoint SourceGraph::endAfter(PathStep last) const {
  if (const uint32_t next = targetOf(last); next != kNone) {
    Waypoint end = startAt(next);
    end.is_repeat =
        end.kind == Waypoint::Kind::kLoop && forest.contains(forest.headedBy(next), last.block);
    return end;
  }
  const Unit& unit = profile_.units[variant.unit];
  const proto::Block& block = described.blocks(last.block);
  if (!isDescribed()) return {Waypoint::Kind::kEnd};
  if (block.exit() == proto::Block::RETURNS) return {Waypoint::Kind::kReturn};
  if (block.exit() == proto::Block::UNWINDS) return {Waypoint::Kind::kException};
  return {Waypoint::Kind::kNoReturn, kNone,
          unit.line(outsideSystemHeaders(profile_, unit, block.branch()))};
}

PathModel::PathModel(const Profile& profile, const PathOptions& options)
    : profile(profile),
      source(profile, options.source),
      decisions(profile, options.decisions),
      wording(profile, decisions, source),
      clock_(options.clock) {}

BlockTimes& PathModel::times() {
  if (!times_) times_ = std::make_unique<BlockTimes>(profile, clock_);
  return *times_;
}

bool PathModel::isShown(FunctionId id) const {
  const SourceLine at = profile.functions[id].definition;
  return decisions.showsSystem() || !at.known() || !profile.files[at.file].is_system;
}

std::string PathModel::name(const Waypoint& point, FileId home) {
  const std::string line = source.place(point.at, home);
  switch (point.kind) {
    case Waypoint::Kind::kEntry:
      return "the entry";
    case Waypoint::Kind::kLoop:
      if (line.empty()) return wording.loop(point.loop, home);
      return absl::StrCat(
          "the loop of ",
          shortName(profile.functions[decisions.decision(point.loop).function].symbol), " under ",
          line);
    case Waypoint::Kind::kLine:
      return line.empty() ? "a break in the path" : line;
    case Waypoint::Kind::kReturn:
      return "return";
    case Waypoint::Kind::kException:
      return "an exception that leaves the function";
    case Waypoint::Kind::kNoReturn:
      return absl::StrCat("a call", line.empty() ? "" : " at " + line, " that does not return");
    case Waypoint::Kind::kEnd:
      break;
  }
  return "the end";
}

std::string PathModel::course(const Waypoint& from, const Waypoint& to, FileId home) {
  if (to.is_repeat && from.loop == to.loop && from.at == to.at) return "round " + name(from, home);
  const char* link = to.is_repeat                       ? " back to "
                     : to.kind == Waypoint::Kind::kLoop ? " into "
                                                        : " to ";
  return absl::StrCat("from ", name(from, home), link, name(to, home));
}

}  // namespace pathprof
