// The call tree that the flame graph draws, and the stacks from which the page's controls make
// other trees (see page/shape/reshape.js).
#include <algorithm>
#include <string>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "tools/report/html/json_figures.h"
#include "tools/report/html/report_parts.h"
#include "tools/shape/groups.h"

namespace pathprof {
namespace {

// A large tree is slow to build as a document.
void writeTree(JsonWriter& json, const CallTree& tree) {
  const auto column = [&](const char* key, auto figure) {
    json.array(key, [&] {
      for (const Node& node : tree.nodes) json.value(figure(node));
    });
  };
  const auto index = [](uint32_t id) { return id == kNone ? -1 : int64_t{id}; };
  const auto deviation = [](const Time& time) { return wholeNumber(std::sqrt(time.variance)); };
  column("parent", [&](const Node& node) { return index(node.parent); });
  column("name", [&](const Node& node) { return index(node.function); });
  column("kind", [](const Node& node) { return node.kind; });
  column("recursive", [](const Node& node) { return uint8_t{node.recursive}; });
  column("self", [](const Node& node) { return node.self.wall_ns; });
  column("waiting", [](const Node& node) { return node.self.waitingNs(); });
  column("calls", [](const Node& node) { return node.calls.value; });
  column("certainty", [](const Node& node) { return node.calls.certainty; });
  column("resumptions", [](const Node& node) { return node.resumptions; });
  column("selfDeviation", [&](const Node& node) { return deviation(node.self); });
  column("totalDeviation", [&](const Node& node) { return deviation(node.total); });
}

// Each group's name once. For each setting of the page's `system`, each function's group's index.
void writeGrouping(JsonWriter& json, const Profile& profile, Grouping by) {
  std::vector<std::string> names;
  absl::flat_hash_map<std::string, size_t> indices;
  const auto write = [&](const char* key, const std::vector<std::string>& by_function) {
    json.array(key, [&] {
      for (const std::string& name : by_function) {
        if (!name.empty() && indices.try_emplace(name, names.size()).second) names.push_back(name);
        json.valueOrNull(!name.empty(), name.empty() ? 0 : indices[name]);
      }
    });
  };
  const std::vector<std::string> shown = groupNames(profile, by, SystemCode::kShown);
  const bool folds = std::ranges::any_of(profile.functions, &Function::isStandIn);
  write("show", shown);
  write("fold", folds ? groupNames(profile, by) : shown);
  json.values("names", names);
}

void writeUnjoinedFunctions(JsonWriter& json, const Profile& profile, ShownNames& names) {
  const auto column = [&](const char* key, auto write) {
    json.array(key, [&] {
      for (FunctionId id = 0; id < profile.functions.size(); ++id) write(id, profile.functions[id]);
    });
  };
  column("bare", [&](FunctionId id, const Function&) {
    json.valueOrNull(names.bare(id) != names.of(id), names.bare(id));
  });
  column("foldedAs", [&](FunctionId, const Function& function) {
    json.valueOrNull(function.folded_as != kNone, function.folded_as);
  });
  column("hasTimers",
         [&](FunctionId, const Function& function) { json.value(uint8_t{function.has_timers}); });
  column("hasUnframedCalls", [&](FunctionId, const Function& function) {
    json.value(uint8_t{function.counted_without_timers ||
                       function.framed_calls < function.all_calls.value});
  });
  const auto calls = [&](FunctionId id) {
    return profile.functions[id].isStandIn() ? kUnknownCount : profile.measured(id).calls;
  };
  column("calls", [&](FunctionId id, const Function&) { json.value(calls(id).value); });
  column("certainty", [&](FunctionId id, const Function&) { json.value(calls(id).certainty); });
  column("error", [&](FunctionId id, const Function&) { json.value(errorOf(calls(id))); });
}

}  // namespace

void addTreeParts(const Profile& profile, ShownNames& names, PageWriter& page) {
  if (profile.tree.empty()) return;
  page.writePart("tree", [&](JsonWriter& json) {
    json.object([&] { writeTree(json, joinSites(profile.tree)); });
  });
  page.writePart("stacks", [&](JsonWriter& json) {
    json.object([&] {
      json.objects("threads", profile.threads, [&](const ThreadProfile& thread) {
        json.field("name", thread.name);
        json.field("tid", thread.tid);
        json.field("count", thread.count);
        json.object("tree", [&] {
          writeTree(json, thread.unjoined.empty() ? thread.tree : thread.unjoined);
        });
      });
      json.object("functions", [&] { writeUnjoinedFunctions(json, profile, names); });
      json.object("groups", [&] {
        for (size_t by = 0; by < groupingNames().size(); ++by) {
          json.object(groupingNames()[by].c_str(),
                      [&] { writeGrouping(json, profile, static_cast<Grouping>(by)); });
        }
      });
    });
  });
}

}  // namespace pathprof
