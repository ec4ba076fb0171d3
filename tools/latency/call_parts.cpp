#include "tools/latency/call_parts.h"

#include <algorithm>

#include "tools/shape/system_frames.h"

namespace pathprof {
namespace {

// A tick makes a short call slow, so short slow calls have far more than their share of samples.
constexpr double kLeastSampledCallNs = 200'000;

}  // namespace

PartTime& PartTime::operator+=(const PartTime& other) {
  running_ns += other.running_ns;
  waiting_ns += other.waiting_ns;
  preempted_ns += other.preempted_ns;
  sampled_ns += other.sampled_ns;
  return *this;
}

CallChains::CallChains(const Profile& profile, const FunctionLatency& latency, bool show_system)
    : profile_(profile),
      calls_(latency.histogram.calls()),
      show_system_(show_system),
      chains_{{0, latency.function}} {}

ChainId CallChains::extend(ChainId caller, FunctionId function) {
  if (!show_system_ && caller != 0 && isSystem(profile_, function) &&
      isSystem(profile_, chains_[caller].function)) {
    return caller;
  }
  const auto [entry, is_new] = by_caller_.try_emplace({caller, function}, chains_.size());
  if (is_new) chains_.push_back({caller, function});
  return entry->second;
}

bool CallChains::isBeneath(NodeId stack) const {
  const std::vector<Node>& nodes = profile_.stacks.nodes;
  while (stack != 0 && nodes[stack].function != chains_[0].function) stack = nodes[stack].parent;
  return stack != 0;
}

ChainId CallChains::of(NodeId stack) {
  const auto [entry, is_new] = by_stack_.try_emplace(stack);
  if (!is_new) return entry->second;
  const std::vector<Node>& nodes = profile_.stacks.nodes;
  std::vector<FunctionId> callees;
  for (; stack != 0 && nodes[stack].function != chains_[0].function; stack = nodes[stack].parent) {
    callees.push_back(nodes[stack].function);
  }
  if (stack == 0 && !callees.empty()) callees.resize(1);
  for (; !callees.empty(); callees.pop_back())
    entry->second = extend(entry->second, callees.back());
  return entry->second;
}

std::vector<FunctionId> CallChains::functionsOf(ChainId chain) const {
  std::vector<FunctionId> functions;
  for (; chain != 0; chain = chains_[chain].caller) functions.push_back(chains_[chain].function);
  std::ranges::reverse(functions);
  return functions;
}

bool CallChains::isAlwaysClocked(ChainId chain) const {
  const FunctionFigures& callee = profile_.measured(chains_[chain].function);
  return chain == 0 || (callee.calls.exact() && !profile_.is_partial &&
                        excess(callee.calls.value, callee.clocked_calls) <= calls_ / 100);
}

bool CallChains::areAllAlwaysClocked() const {
  for (ChainId chain = 0; chain < chains_.size(); ++chain) {
    if (!isAlwaysClocked(chain)) return false;
  }
  return true;
}

// The time of a callee that was not clocked is in that of the nearest caller that was.
void CallChains::handOutSamples(const std::map<ChainId, double>& sampled_ns,
                                PartTimes& times) const {
  std::map<ChainId, ChainId> lenders;
  std::map<ChainId, double> asked_ns;
  for (const auto& [chain, ns] : sampled_ns) {
    ChainId lender = callerOf(chain);
    while (lender != 0 && (!times.contains(lender) || times.at(lender).running_ns <= 0)) {
      lender = callerOf(lender);
    }
    lenders[chain] = lender;
    asked_ns[lender] += ns;
  }
  std::map<ChainId, double> granted;
  for (const auto& [lender, ns] : asked_ns) {
    granted[lender] = std::min(1.0, fraction(times[lender].running_ns, ns));
  }
  for (const auto& [chain, asked] : sampled_ns) {
    const double ns = asked * granted[lenders[chain]];
    PartTime& lender = times[lenders[chain]];
    lender.running_ns = std::max(0.0, lender.running_ns - ns);
    times[chain] += {.running_ns = ns, .sampled_ns = ns};
  }
}

PartTimes CallChains::meanTimes(std::span<const CopyWork> calls) {
  double count = 0;
  double ns = 0;
  for (const CopyWork& each : calls) {
    count += each.work->calls();
    ns += each.work->ns();
  }
  PartTimes times;
  std::map<ChainId, double> sampled_ns;
  for (const CopyWork& each : calls) {
    for (const proto::Latency::Work::Share& share : each.work->shares()) {
      const ChainId chain = of(profile_.stack_of_frame[share.frame()]);
      const uint64_t waiting = std::min(share.blocked_ns(), share.ns());
      const uint64_t preempted = std::min(share.preempted_ns(), share.ns() - waiting);
      times[chain] += {fraction(share.ns() - waiting - preempted, count), fraction(waiting, count),
                       fraction(preempted, count)};
      if (share.ticks() == 0 || chain == 0) continue;
      sampled_ns[chain] += fraction(1.0 * share.ticks() * profile_.summary.tick_ns, count);
    }
  }
  if (fraction(ns, count) >= kLeastSampledCallNs) handOutSamples(sampled_ns, times);
  return times;
}

}  // namespace pathprof
