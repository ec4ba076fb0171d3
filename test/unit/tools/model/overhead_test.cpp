// Taking the probes' cost out moves time, and never makes or loses any.
#include "tools/model/overhead.h"

#include <cmath>

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "test/unit/support/text_profile.h"
#include "tools/model/profile.h"

namespace pathprof {
namespace {

uint64_t below(uint64_t limit) {
  return *rc::gen::resize(100, rc::gen::inRange<uint64_t>(0, limit));
}

// A thread of format 1.1 with any tree, whose every figure comes from `figure`.
Recording anyRecording(uint64_t (*figure)()) {
  Recording recording = recordingFromText(R"(
--- module 1
mode: ALL counters: 3 functions { symbol: "f" } functions { symbol: "g" }
bodies { slots { probe_instructions: 20 increments { first_counter: 2 counters: 1 instructions: 3 } } }
bodies { slots { function: 1 probe_instructions: 4000000000 } }
--- thread
contexts { kind: ROOT })");
  recording.modules[0].incremented = {{2, figure()}};
  recording.builds[0].tick_ns = figure();
  recording.builds[0].clock_cost_ns = figure();
  RecordedThread& thread = recording.threads[0];
  thread.yardstick_ns = figure();
  thread.yardstick_instructions = std::max<uint64_t>(figure(), 1);
  for (size_t left = below(12); left > 0; --left) {
    RecordedContext context;
#define PATHPROF_FILL(name, Rule) context.name = figure();
    PATHPROF_CONTEXT_FIGURES(PATHPROF_FILL)
#undef PATHPROF_FILL
    context.parent = below(thread.contexts.size());
    context.body = below(2);
    thread.contexts.push_back(context);
  }
  return recording;
}

uint64_t modest() { return below(uint64_t{1} << below(40)); }

uint64_t absurd() { return *rc::gen::element<uint64_t>(0, 0, 1, 1000, INT64_MAX, UINT64_MAX); }

RC_GTEST_PROP(Overhead, KeepsEveryTotalAndEverySum, ()) {
  const Recording recording = anyRecording(modest);
  const Profile net = buildProfile(recording);
  const Profile raw = buildProfile(recording, {.raw_times = true});
  RC_ASSERT(net.summary.wall_ns == raw.summary.wall_ns);
  RC_ASSERT(net.summary.cpu_ns == raw.summary.cpu_ns);
  uint64_t taken_ns = 0;
  for (FunctionId id = 0; id < raw.functions.size(); ++id) {
    const Function& after = net.functions[id];
    const Function& before = raw.functions[id];
    RC_ASSERT(after.total.wall_ns == before.total.wall_ns);
    RC_ASSERT(after.self.wall_ns + after.overhead_ns == before.self.wall_ns);
    RC_ASSERT(after.self.waitingNs() == before.self.waitingNs());
    RC_ASSERT(after.self.variance >= before.self.variance);
    taken_ns += after.overhead_ns;
  }
  RC_ASSERT(net.summary.overhead_ns == taken_ns);
  RC_ASSERT(raw.summary.overhead_ns == taken_ns);
}

RC_GTEST_PROP(Overhead, AbsurdFiguresStillGiveNumbers, ()) {
  const Profile profile = buildProfile(anyRecording(absurd));
  for (const Node& node : profile.tree.nodes) {
    for (const Time& time : {node.self, node.total}) {
      RC_ASSERT(time.cpu_ns <= time.wall_ns);
      RC_ASSERT(std::isfinite(time.errorNs()));
    }
    RC_ASSERT(std::isfinite(node.probes_ns));
  }
}

}  // namespace
}  // namespace pathprof
