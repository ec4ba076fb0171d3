#include "tools/model/tally.h"

#include <utility>

#include "tools/model/summary.h"
#include "tools/model/tree_builder.h"

namespace pathprof {
namespace {

void takeCallsFromTree(Profile& profile) {
  for (Function& function : profile.functions) {
    function.calls = {0, function.calls.certainty};
    function.presence = Function::Presence::kLeftOut;
    if (function.counted_without_timers || function.framed_calls < function.all_calls.value) {
      function.calls = {0, Certainty::kLowerBound};
    }
  }
  for (const Node& node : profile.tree.nodes) {
    if (node.function == kNone) continue;
    Function& function = profile.functions[node.function];
    function.presence = Function::Presence::kShown;
    addTo(function.calls.value, excess(node.calls.value, node.resumptions));
    if (node.calls.known() && !node.calls.exact()) function.calls.certainty = node.calls.certainty;
  }
}

// No sample is a time of 0, with the error of one sample.
void timeUnsampled(Profile& profile) {
  const double tick_ns = tickNs(*profile.recording);
  for (Function& function : profile.functions) {
    if (function.timed || !function.is_sampled || tick_ns == 0) continue;
    function.timed = true;
    function.self.variance = function.total.variance = tick_ns * tick_ns;
  }
}

}  // namespace

CallTree mergeThreads(const std::vector<ThreadProfile>& threads) {
  TreeBuilder builder;
  bool timed = false;
  for (const ThreadProfile& thread : threads) {
    builder.addTree(thread.tree, /*keep_sites=*/true);
    timed |= !thread.tree.empty();
  }
  return timed ? std::move(builder).finish() : CallTree();
}

void sumFunctionTimes(Profile& profile) {
  for (Function& function : profile.functions) {
    FunctionFigures fresh;
    fresh.calls = function.calls;
    fresh.timed = function.has_timers && function.calls.exact() && function.calls.value == 0;
    static_cast<FunctionFigures&>(function) = fresh;
  }
  forEachFrame(profile.tree, [&](const Node& node, bool outermost) {
    Function& function = profile.functions[node.function];
    function.timed |= node.kind != FrameKind::kSmallInlined;
    function.recursive |= node.recursive || !outermost;
    function.self += node.self;
    if (outermost) function.total += node.total;
    addTo(function.resumptions, node.resumptions);
    addTo(function.clocked_calls, node.clocked_calls);
    function.longest += node.longest;
    const FunctionId caller = profile.tree.nodes[node.parent].function;
    if (node.kind == FrameKind::kOverhead && caller != kNone) {
      addTo(profile.functions[caller].overhead_ns, node.self.wall_ns);
    }
  });
  if (!profile.tree.empty()) timeUnsampled(profile);
}

void tallyChosenTime(Profile& profile) {
  profile.is_partial = true;
  profile.tree = mergeThreads(profile.threads);
  takeCallsFromTree(profile);
  sumFunctionTimes(profile);
  profile.summary = summarize(profile);
}

}  // namespace pathprof
