// Writes call trees as speedscope's "evented" profiles, which unlike its "sampled" ones do not
// repeat each frame's callers.
#include "tools/export/speedscope.h"

#include <absl/container/flat_hash_map.h>
#include <nlohmann/json.hpp>

#include "tools/export/distinct_names.h"

namespace pathprof {
namespace {

using Json = nlohmann::json;

class Frames {
 public:
  explicit Frames(const Profile& profile) : profile_(profile), names_(profile) {}

  size_t indexOf(FunctionId id) {
    const auto [entry, added] = indices_.try_emplace(id, list_.size());
    if (!added) return entry->second;
    Json& frame = list_.emplace_back();
    frame["name"] = names_.of(id);
    const SourceLine at = id == kNone ? SourceLine{} : profile_.functions[id].definition;
    if (at.known()) {
      frame["file"] = profile_.files[at.file].path;
      frame["line"] = at.line;
    }
    return entry->second;
  }

  Json take() { return std::move(list_); }

 private:
  const Profile& profile_;
  const DistinctNames names_;
  Json list_ = Json::array();
  absl::flat_hash_map<FunctionId, size_t> indices_;
};

Json eventedProfile(const std::string& name, const CallTree& by_site, Clock clock, Frames& frames) {
  const CallTree tree = joinSites(by_site);
  Json events = Json::array();
  uint64_t now = 0;
  const auto add_event = [&](const char* type, const Node& node) {
    events.push_back({{"type", type}, {"frame", frames.indexOf(node.function)}, {"at", now}});
  };
  walk(
      tree,
      [&](NodeId id, uint32_t /*depth*/) {
        if (tree.nodes[id].total.ns(clock) == 0) return false;
        if (id > 0) add_event("O", tree.nodes[id]);
        return true;
      },
      [&](NodeId id) {
        const Node& node = tree.nodes[id];
        // The root's own time is a frame beside the others, and not around them.
        if (id == 0 && node.self.ns(clock) == 0) return;
        if (id == 0) add_event("O", node);
        addTo(now, node.self.ns(clock));
        add_event("C", node);
      });
  Json profile = {{"type", "evented"},
                  {"name", name},
                  {"unit", "nanoseconds"},
                  {"startValue", 0},
                  {"endValue", now}};
  profile["events"] = std::move(events);
  return profile;
}

}  // namespace

absl::StatusOr<Exported> exportSpeedscope(const Profile& profile, const ExportOptions& options) {
  const std::vector<std::string>& commands = profile.summary.commands;
  Json file = {{"$schema", "https://www.speedscope.app/file-format-schema.json"},
               {"exporter", "pathprof@" PATHPROF_VERSION},
               {"name", commands.empty() ? "profile" : commands.front()}};
  Frames frames(profile);
  Json& profiles = file["profiles"] = Json::array();
  const auto add = [&](const std::string& name, const CallTree& tree) {
    if (!tree.empty()) profiles.push_back(eventedProfile(name, tree, options.clock, frames));
  };
  if (profile.threads.size() > 1) add("All threads", profile.tree);
  for (const ThreadProfile& thread : profile.threads) add(thread.name, thread.tree);
  file["shared"]["frames"] = frames.take();
  return Exported{file.dump(-1, ' ', true, Json::error_handler_t::replace) + "\n"};
}

}  // namespace pathprof
