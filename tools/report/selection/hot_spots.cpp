#include "tools/report/selection/hot_spots.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

namespace pathprof {
namespace {

bool isLibrary(const Profile& profile, const Node& node) {
  if (node.function == kNone) return false;
  const Function::Kind kind = profile.functions[node.function].kind;
  return kind == Function::Kind::kSystem ||
         (node.kind == FrameKind::kLibrary && kind != Function::Kind::kGroup);
}

// How a node was reached from the user's code.
struct Reach {
  Caller caller;
  NodeId call = kNone;  // Of a library's frame: the outermost of those that led to it.
};

std::vector<Reach> reachesIn(const Profile& profile, const CallTree& tree) {
  std::vector<Reach> reaches(tree.nodes.size());
  for (NodeId id = 1; id < tree.nodes.size(); ++id) {
    const Node& node = tree.nodes[id];
    const Node& parent = tree.nodes[node.parent];
    const Reach& above = reaches[node.parent];
    const bool passes_on = isLibrary(profile, parent) || parent.kind == FrameKind::kSmallInlined;
    reaches[id].caller = passes_on ? above.caller : Caller{parent.function, node.site};
    if (isLibrary(profile, node)) reaches[id].call = above.call != kNone ? above.call : id;
  }
  return reaches;
}

template <typename Key, typename Row, typename Figure>
std::vector<Row> ranked(const std::map<Key, Row>& rows, Figure figure) {
  std::vector<std::pair<uint64_t, const Row*>> order;
  for (const auto& [key, row] : rows) {
    if (figure(row) > 0) order.emplace_back(figure(row), &row);
  }
  std::ranges::stable_sort(order, std::greater(), [](const auto& each) { return each.first; });
  std::vector<Row> result;
  result.reserve(order.size());
  for (const auto& [value, row] : order) result.push_back(*row);
  return result;
}

}  // namespace

std::vector<Work> workByFunction(const Profile& profile, const CallTree& tree) {
  const std::vector<Reach> reaches = reachesIn(profile, tree);
  std::map<FunctionId, Work> work;
  for (NodeId id = 1; id < tree.nodes.size(); ++id) {
    const Node& node = tree.nodes[id];
    const bool is_library = reaches[id].call != kNone;
    const FunctionId owner = is_library ? reaches[id].caller.function : node.function;
    if (node.kind == FrameKind::kOverhead || owner == kNone) continue;
    Work& row = work[owner];
    row.function = owner;
    (is_library ? row.in_libraries : row.self) += node.self;
  }
  return ranked(work, [](const Work& row) { return row.cpuNs(); });
}

std::vector<LibraryWork> workInLibraries(const Profile& profile, const CallTree& tree) {
  const std::vector<Reach> reaches = reachesIn(profile, tree);
  std::map<FunctionId, LibraryWork> work;
  std::map<std::pair<FunctionId, Caller>, uint64_t> by_caller;
  for (NodeId id = 1; id < tree.nodes.size(); ++id) {
    if (reaches[id].call == kNone) continue;
    const Node& node = tree.nodes[id];
    work[node.function].function = node.function;
    work[node.function].self += node.self;
    addTo(by_caller[{node.function, reaches[id].caller}], node.self.cpu_ns);
  }
  for (const auto& [key, ns] : by_caller) {
    LibraryWork& row = work[key.first];
    const double share = fraction(ns, row.self.cpu_ns);
    if (share > row.top_share)
      std::tie(row.top_caller, row.top_share) = std::pair(key.second, share);
  }
  return ranked(work, [](const LibraryWork& row) { return row.self.cpu_ns; });
}

std::vector<Wait> waitsOf(const Profile& profile,
                          const std::vector<const ThreadProfile*>& threads) {
  std::map<std::tuple<Wait::In, FunctionId, Caller>, Wait> waits;
  const auto wait_in = [&](Wait::In in, FunctionId callee, Caller caller) -> Wait& {
    return waits.try_emplace({in, callee, caller}, Wait{in, callee, caller}).first->second;
  };
  std::map<FunctionId, uint64_t> in_own_code;
  for (const ThreadProfile* thread : threads) {
    const std::vector<Node>& nodes = thread->tree.nodes;
    const std::vector<Reach> reaches = reachesIn(profile, thread->tree);
    for (NodeId id = 0; id < nodes.size(); ++id) {
      const uint64_t ns = nodes[id].self.waitingNs();
      const NodeId call = reaches[id].call;
      if (call != kNone) {
        Wait& wait = wait_in(Wait::In::kCall, nodes[call].function, reaches[call].caller);
        addTo(wait.ns, ns);
        if (call != id) continue;
        if (wait.calls.value == 0) wait.calls.certainty = nodes[id].calls.certainty;
        wait.calls += nodes[id].calls;
      } else if (ns > 0) {
        addTo(wait_in(id == 0 ? Wait::In::kOutside : Wait::In::kOwnCode, kNone, {}).ns, ns);
        if (id != 0) addTo(in_own_code[nodes[id].function], ns);
      }
    }
  }
  if (!in_own_code.empty()) {
    wait_in(Wait::In::kOwnCode, kNone, {}).callee =
        std::ranges::max_element(in_own_code, {}, [](const auto& each) {
          return each.second;
        })->first;
  }
  return ranked(waits, [](const Wait& wait) { return wait.ns; });
}

}  // namespace pathprof
