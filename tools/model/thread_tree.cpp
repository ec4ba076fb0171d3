// The runtime's contexts differ from the source's frames in two ways, which this file undoes.
//
// Small inlined functions have no context, and are put back from their call's location.
//
// In format 1.0, a call that leaves its unit or goes through a pointer has a context of its own in
// case the callee has no timers. If the callee has, its context is a child of that wrapper, and the
// two become one node. So `main > EXTERNAL f > f` becomes `main > f`, with the time of both.
#include "tools/model/thread_tree.h"

#include <algorithm>
#include <utility>

#include <absl/container/flat_hash_set.h>

#include "tools/model/tree_builder.h"
#include "tools/sum/recording.h"

namespace pathprof {
namespace {

using proto::Context;
using proto::Slot;

class ThreadResolver {
 public:
  ThreadResolver(const Profile& profile, const RecordedThread& thread, ContextTimes timed)
      : profile_(profile),
        contexts_(thread.contexts),
        timed_(std::move(timed)),
        times_(timed_.times),
        states_(contexts_.size()) {}

  std::vector<NodeId> resolve(ThreadProfile& thread, CallsFromSites& calls_from_sites) && {
    for (uint32_t i = 1; i < contexts_.size(); ++i) identify(i);
    builder_[0].self = times_[0].self;
    for (uint32_t i = 1; i < contexts_.size(); ++i) place(i, calls_from_sites);
    thread.tree = std::move(builder_).finish();
    thread.wall_ns = thread.total().wall_ns;
    std::vector<NodeId> nodes(states_.size());
    std::ranges::transform(states_, nodes.begin(), &State::node);
    return nodes;
  }

 private:
  struct State {
    FunctionId function = kNone;
    bool wrapped = false;       // It is the callee of its parent, which is a wrapper.
    uint32_t callees = 0;       // Of a wrapper: its wrapped children,
    uint64_t callee_calls = 0;  // and their calls.
    NodeId node = 0;            // Where its children go.
    NodeId caller = 0;          // The parent of its own node,
    SourceLine site;            // and the line there.
  };

  const Slot* slotOf(const RecordedContext& context, uint32_t slot) const {
    if (context.kind != Context::FRAME) return nullptr;
    return &profile_.units[context.module].description->bodies(context.body).slots(slot);
  }

  bool isExternal(const RecordedContext& context) const {
    return context.kind == Context::FRAME &&
           slotOf(context, context.slot)->kind() == Slot::EXTERNAL;
  }

  bool callsByName(const RecordedContext& context) const {
    return isExternal(context) || context.kind == Context::LIBRARY_TARGET;
  }

  void identify(uint32_t i) {
    const RecordedContext& context = contexts_[i];
    const RecordedContext& parent = contexts_[context.parent];
    State& state = states_[i];
    State& above = states_[context.parent];
    state.function = timed_.functions[i];
    overflowed_ |= context.kind == Context::OVERFLOW;
    if (context.recursive) folded_.insert(state.function);
    if (context.kind != Context::FRAME || context.slot != 0) return;
    state.wrapped = parent.kind == Context::PROFILED_TARGET ||
                    (callsByName(parent) && profile_.functions[above.function].symbol ==
                                                profile_.functions[state.function].symbol);
    if (!state.wrapped) return;
    ++above.callees;
    addTo(above.callee_calls, context.calls);
  }

  // Finds the context's caller and site, adding the small functions that were inlined on the way.
  void placeCall(uint32_t i, const Time& total) {
    const RecordedContext& context = contexts_[i];
    State& state = states_[i];
    state.caller = states_[context.parent].node;
    const bool own_slot = context.kind == Context::FRAME && context.slot != 0;
    const RecordedContext& holder = own_slot ? context : contexts_[context.parent];
    if (!own_slot && (context.site == 0 || isExternal(holder))) return;
    const Slot* slot = slotOf(holder, own_slot ? context.slot : context.site);
    if (slot == nullptr) return;

    const Unit& unit = profile_.units[holder.module];
    std::vector<const proto::Location*> inlined;
    for (uint32_t at = slot->location(); inlined.size() < slot->inlined_depth();) {
      inlined.push_back(&unit.description->locations(at - 1));
      at = inlined.back()->inlined_at();
    }
    for (; !inlined.empty(); inlined.pop_back()) {
      Node frame;
      frame.parent = state.caller;
      frame.function = unit.functions[inlined.back()->function()];
      frame.kind = FrameKind::kSmallInlined;
      frame.site = unit.line(inlined.back()->inlined_at());
      frame.calls = kUnknownCount;
      frame.total = total;
      state.caller = builder_.add(frame);
    }
    state.site = unit.line(slot->location());
  }

  // Takes a wrapped callee's share, by calls, of what is left of its wrapper's time.
  Time takeWrapperTime(const RecordedContext& callee) {
    State& wrapper = states_[callee.parent];
    Time& left = times_[callee.parent].self;
    const double share = --wrapper.callees == 0 ? 1 : fraction(callee.calls, wrapper.callee_calls);
    wrapper.callee_calls = excess(wrapper.callee_calls, callee.calls);
    const Time taken = left.part(share);
    left -= taken;
    return taken;
  }

  // A wrapper with no child can still have a callee with timers: if recursion was folded or the
  // tree was full, the callee's context is elsewhere, and has these calls.
  bool calleeIsElsewhere(FunctionId callee) const {
    return profile_.functions[callee].has_timers && (overflowed_ || folded_.contains(callee));
  }

  // A frame of mode LIGHT counts no calls, but its wrapper in another unit does.
  Count callsOf(uint32_t i) const {
    if (!timed_.is_light[i]) return {contexts_[i].calls};
    const uint32_t parent = contexts_[i].parent;
    const bool takes_wrappers =
        states_[i].wrapped && !timed_.is_light[parent] && states_[parent].callees == 0;
    return takes_wrappers ? Count{contexts_[parent].calls} : kUnknownCount;
  }

  void addCallsFromSite(FunctionId callee, Count calls, CallsFromSites& all) const {
    if (!calls.known() && profile_.functions[callee].kind != Function::Kind::kLibrary) return;
    if (const auto [entry, is_new] = all.try_emplace(callee, calls); !is_new)
      entry->second += calls;
  }

  void place(uint32_t i, CallsFromSites& calls_from_sites) {
    const RecordedContext& context = contexts_[i];
    State& state = states_[i];
    Node frame;
    frame.self = times_[i].self;
    frame.probes_ns = timed_.probes_ns[i];
    frame.timed_probes_ns = context.setup_ns;
    frame.total.sampled_ns = times_[i].handed_ns;
    frame.total.variance = times_[i].handed_variance;
    if (state.wrapped) {
      state.caller = states_[context.parent].caller;
      state.site = states_[context.parent].site;
      frame.self += takeWrapperTime(context);
    } else {
      placeCall(i, frame.total);
    }
    state.node = state.caller;
    if (state.callees > 0) return;

    const Slot* slot = slotOf(context, context.slot);
    const bool continues = slot != nullptr && slot->tally() == Slot::CONTINUATION;
    const bool by_name = callsByName(context);
    if (state.function == kNone || (by_name && calleeIsElsewhere(state.function)) ||
        (continues && builder_[state.caller].function == state.function)) {
      builder_[state.caller].self += frame.self;
      builder_[state.caller].probes_ns += frame.probes_ns;
      builder_[state.caller].timed_probes_ns += frame.timed_probes_ns;
      return;
    }
    frame.parent = state.caller;
    frame.function = state.function;
    frame.site = state.site;
    frame.recursive = context.recursive;
    frame.kind =
        slot != nullptr && slot->kind() == Slot::INLINED ? FrameKind::kInlined : FrameKind::kCalled;
    frame.calls = callsOf(i);
    frame.resumptions = continues ? context.calls : 0;
    frame.clocked_calls = context.clocked_calls;
    frame.longest = {context.longest_ns,
                     context.calls > context.clocked_calls ? timed_.unseen_call_ns : 0};
    if (timed_.is_light[i]) frame.longest.unseen_ns = UINT64_MAX;
    if (context.kind == Context::OVERFLOW) {
      frame.kind = FrameKind::kOverflow;
      frame.calls = kUnknownCount;
    } else if (by_name && !profile_.functions[state.function].counted_without_timers) {
      frame.kind = FrameKind::kLibrary;
      addCallsFromSite(state.function, frame.calls, calls_from_sites);
    }
    state.node = builder_.add(frame);
  }

  const Profile& profile_;
  const std::vector<RecordedContext>& contexts_;
  ContextTimes timed_;
  std::vector<ContextTime>& times_;
  std::vector<State> states_;
  absl::flat_hash_set<FunctionId> folded_;
  bool overflowed_ = false;
  TreeBuilder builder_;
};

}  // namespace

std::vector<NodeId> addTree(const Profile& profile, const RecordedThread& recorded,
                            ContextTimes times, ThreadProfile& thread,
                            CallsFromSites& calls_from_sites) {
  return ThreadResolver(profile, recorded, std::move(times)).resolve(thread, calls_from_sites);
}

}  // namespace pathprof
