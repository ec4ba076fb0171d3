#include "tools/shape/system_frames.h"

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include <absl/container/flat_hash_map.h>
#include <re2/re2.h>

#include "proto/module.pb.h"
#include "tools/model/code_costs.h"
#include "tools/model/shown_names.h"
#include "tools/model/tree_builder.h"

namespace pathprof {
namespace {

// Instructions differ in cost. This is the standard deviation of a share of a half, as a part of
// the whole that is divided; it falls to nothing as the share nears none or all.
constexpr double kDeviationOfAHalf = 0.15;

FunctionId addStandIn(Profile& profile, const std::string& name) {
  Function& added = profile.functions.emplace_back();
  added.symbol = name;
  added.kind = Function::Kind::kSystem;
  added.presence = Function::Presence::kJoined;
  return profile.functions.size() - 1;
}

// The outermost function of the user's that the code lies in, within a frame of `host`.
FunctionId callbackAt(const Profile& profile, const Unit& unit, uint32_t location,
                      FunctionId host) {
  FunctionId found = kNone;
  while (location != 0) {
    const proto::Location& at = unit.description->locations(location - 1);
    const FunctionId source = unit.functions[at.function()];
    if (source == host) break;
    if (profile.functions[source].folded_as == kNone) found = source;
    location = at.inlined_at();
  }
  return found;
}

// By host: the share of its self time that each callback has.
using CallbackShares = absl::flat_hash_map<FunctionId, std::map<FunctionId, double>>;

CallbackShares findCallbackShares(const Profile& profile) {
  CallbackShares shares;
  const CodeCosts costs(profile);
  for (const Function& function : profile.functions) {
    for (const Variant& variant : function.variants) {
      costs.forEachShare(variant, [&](uint32_t location, CodeCosts::Payer host) {
        if (profile.functions[host.function].folded_as == kNone) return;
        const FunctionId callback =
            callbackAt(profile, profile.units[variant.unit], location, host.function);
        if (callback != kNone) shares[host.function][callback] += host.share;
      });
    }
  }
  return shares;
}

void apportion(std::vector<Node>& nodes, NodeId host, const std::map<FunctionId, double>& shares) {
  const Time whole = nodes[host].self;
  double share_left = 1;
  for (const auto& [callback, share] : shares) {
    Node node;
    node.parent = host;
    node.function = callback;
    node.kind = FrameKind::kApportioned;
    node.calls = kUnknownCount;
    node.self = nodes[host].self.part(fraction(share, share_left));
    share_left -= share;
    if (node.self.wall_ns == 0) continue;
    nodes[host].self -= node.self;
    const double deviation = 4 * kDeviationOfAHalf * share * (1 - share) * whole.wall_ns;
    node.self.variance += deviation * deviation;
    nodes[host].self.variance += deviation * deviation;
    node.total = node.self;
    nodes.push_back(std::move(node));
  }
}

}  // namespace

bool isSystem(const Profile& profile, FunctionId id) {
  const Function& function = profile.functions[id];
  if (function.kind != Function::Kind::kProfiled) return function.kind == Function::Kind::kSystem;
  if (function.definition.known()) return profile.files[function.definition.file].is_system;
  // With no lines, only the standard library can be told: by its namespaces.
  static const RE2 standard(R"(_ZZ?N?[VKRO]*(?:S[tabsiod]|9__gnu_cxx))");
  re2::StringPiece symbol(function.symbol);
  return RE2::Consume(&symbol, standard);
}

bool addSystemStandIns(Profile& profile) {
  absl::flat_hash_map<std::string, FunctionId> stand_ins;
  std::vector<FunctionId> members;
  for (FunctionId id = 0, end = profile.functions.size(); id < end; ++id) {
    if (!isSystem(profile, id)) continue;
    members.push_back(id);
    // Without stacks it is not known which of them the user called.
    const std::string name =
        profile.summary.has_times ? bareName(profile.functions[id].symbol) : kSystemHeaders;
    const auto [entry, is_new] = stand_ins.try_emplace(name);
    if (is_new) entry->second = addStandIn(profile, name);
    profile.functions[id].folded_as = entry->second;
    profile.functions[id].charged_to_caller = true;
  }
  if (members.empty()) return false;
  if (profile.summary.has_times) addStandIn(profile, kSystemHeaders);
  profile.functions.back().members = std::move(members);
  return true;
}

void apportionInlinedCallbacks(Profile& profile) {
  const CallbackShares shares = findCallbackShares(profile);
  for (ThreadProfile& thread : profile.threads) {
    std::vector<Node>& nodes = thread.tree.nodes;
    const size_t measured = nodes.size();
    for (NodeId id = 1; id < measured; ++id) {
      const auto found = shares.find(nodes[id].function);
      if (found != shares.end()) apportion(nodes, id, found->second);
    }
    if (nodes.size() > measured) thread.tree = linkTree(std::move(nodes));
  }
}

bool foldFrame(const Profile& profile, Node& frame, const Node& caller) {
  const bool is_within = caller.function != kNone &&
                         profile.functions[caller.function].kind == Function::Kind::kSystem;
  if (is_within) frame.site = {};
  const FunctionId stand_in = profile.functions[frame.function].folded_as;
  if (stand_in == kNone || frame.kind == FrameKind::kLibrary) return false;
  frame.function = stand_in;
  return is_within;
}

void countFoldedCalls(Profile& profile) {
  std::vector<bool> seen(profile.functions.size());
  const auto add = [&](FunctionId id, Count calls) {
    Function& stand_in = profile.functions[id];
    if (!seen[id]) stand_in.calls = {0, calls.certainty};
    seen[id] = true;
    stand_in.calls += calls;
    stand_in.presence = Function::Presence::kShown;
  };
  for (Function& function : profile.functions) {
    if (function.isStandIn() || function.folded_as != kNone) {
      function.presence = Function::Presence::kJoined;
    }
  }
  for (const ThreadProfile& thread : profile.threads) {
    for (const Node& node : thread.tree.nodes) {
      if (node.function == kNone) continue;
      // A function of the system's stays where a library's copy of it was called.
      profile.functions[node.function].presence = Function::Presence::kShown;
      if (profile.functions[node.function].isStandIn()) add(node.function, node.calls);
    }
  }
  for (const Function& function : profile.functions) {
    if (function.folded_as == kNone) continue;
    Count& calls = profile.functions[function.folded_as].calls;
    if (!profile.summary.has_times) {
      add(function.folded_as, function.calls);
    } else if (calls.exact() &&
               (!function.calls.exact() || function.framed_calls < function.all_calls.value)) {
      calls.certainty = Certainty::kLowerBound;  // Some calls were inlined, and left no frame.
    }
  }
}

}  // namespace pathprof
