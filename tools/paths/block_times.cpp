// The call tree knows the time of each call by its line and its callee, and a graph knows which
// blocks make which calls. So the tree's time goes to the blocks, in proportion to their counts:
//
//     if (rare) flush();        The block that calls flush gets all of flush's time from this
//                               line, and the block with the test gets none.
//
// A graph holds the blocks of the functions that were inlined early, so its sites form a tree of
// inlined copies, which is walked beside the call tree.
//
// A recursive call's time is that of the paths which it takes in turn, so it is left out here, and
// a function's blocks add up to no more than its total.
#include "tools/paths/block_times.h"

#include <algorithm>
#include <numeric>
#include <span>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include "proto/module.pb.h"

namespace pathprof {
namespace {

constexpr int kMostFramelessDepth = 16;

}  // namespace

// The calls in one function's graphs.
class BlockTimes::Sites {
 public:
  struct Site {
    uint32_t variant = 0;
    uint32_t block = 0;
    uint64_t count = 0;
    SourceLine line = {};
    bool is_call = false;          // Otherwise it is code that may have become one, as a copy can.
    std::string_view callee = {};  // Empty for a call through a pointer.
  };

  Sites(const Profile& profile, const Function& function) : by_copy_(1) {
    for (uint32_t index = 0; index < function.variants.size(); ++index) {
      const Variant& variant = function.variants[index];
      const Unit& unit = profile.units[variant.unit];
      const proto::Graph& graph = profile.graph(variant);
      for (uint32_t i = 0; i < variant.counts.blocks.size(); ++i) {
        const proto::Block& block = graph.blocks(i);
        const Site site{index, i, variant.counts.blocks[i]};
        if (site.count == 0) continue;
        for (const uint32_t location : block.locations()) add(unit, location, site);
        for (int k = 0; k < block.sites_size(); ++k) {
          Site call = site;
          call.is_call = true;
          if (block.callees(k) != 0) call.callee = unit.description->callees(block.callees(k) - 1);
          add(unit, block.sites(k), call);
        }
      }
    }
    for (std::vector<Site>& sites : by_copy_) std::ranges::stable_sort(sites, {}, &Site::line);
  }

  const std::vector<std::vector<Site>>& byCopy() const { return by_copy_; }

  uint32_t copyWithin(uint32_t copy, SourceLine line, FunctionId inlined) const {
    const auto found = copies_.find(std::tuple(copy, line, inlined));
    return found != copies_.end() ? found->second : kNone;
  }

  // The likeliest of these to have made a call: those that name its callee, then those through a
  // pointer, then any call, then any code. A call that has lost its line is sought on every line.
  std::vector<const Site*> making(uint32_t copy, SourceLine line, std::string_view callee) const {
    const auto rank = [&](const Site& site) {
      return !site.is_call ? 0 : site.callee == callee ? 3 : site.callee.empty() ? 2 : 1;
    };
    std::span<const Site> sites = std::ranges::equal_range(by_copy_[copy], line, {}, &Site::line);
    int best = 0;
    if (sites.empty()) std::tie(sites, best) = std::pair(std::span(by_copy_[copy]), 2);
    for (const Site& site : sites) best = std::max(best, rank(site));
    std::vector<const Site*> found;
    for (const Site& site : sites) {
      if (rank(site) == best) found.push_back(&site);
    }
    return found;
  }

 private:
  void add(const Unit& unit, uint32_t location, Site site) {
    site.line = unit.line(location);
    const uint32_t copy = copyOf(unit, location);
    by_copy_[copy].push_back(site);
  }

  uint32_t copyOf(const Unit& unit, uint32_t location) {
    if (location == 0) return 0;
    const proto::Location& at = unit.description->locations(location - 1);
    if (at.inlined_at() == 0) return 0;
    const std::tuple key(copyOf(unit, at.inlined_at()), unit.line(at.inlined_at()),
                         unit.functions[at.function()]);
    const auto [entry, is_new] = copies_.try_emplace(key, by_copy_.size());
    if (is_new) by_copy_.emplace_back();
    return entry->second;
  }

  std::vector<std::vector<Site>> by_copy_;  // Copy 0 is the function's own code.
  absl::flat_hash_map<std::tuple<uint32_t, SourceLine, FunctionId>, uint32_t> copies_;
};

BlockTimes::BlockTimes(const Profile& profile, Clock clock)
    : profile_(profile),
      clock_(clock),
      costs_(profile),
      frames_(profile.functions.size()),
      first_(profile.measuredTree().nodes.size()),
      end_(first_.size()),
      contexts_(first_.size()),
      sites_(frames_.size()),
      timed_(frames_.size()) {
  uint32_t place = 0;
  walk(
      profile.measuredTree(),
      [&](NodeId id, uint32_t) {
        first_[id] = place++;
        if (id != 0) frames_[profile.measuredTree().nodes[id].function].push_back(id);
        return true;
      },
      [&](NodeId id) { end_[id] = place; });
  for (FunctionId id = 0; id < frames_.size(); ++id) {
    if (hasHosts(id)) guests_.emplace(profile.functions[id].symbol, id);
  }
}

BlockTimes::~BlockTimes() = default;

bool BlockTimes::hasHosts(FunctionId id) const {
  return std::ranges::any_of(costs_.payersOf(id), [&](const CodeCosts::Payer& payer) {
    return payer.function != id && payer.share > 0;
  });
}

double BlockTimes::mostOwnNs(FunctionId id) const {
  double ns = 0;
  for (const Variant& variant : profile_.functions[id].variants) {
    const std::vector<double> blocks = costs_.blockNs(variant, clock_);
    for (size_t i = 0; i < blocks.size(); ++i) ns += blocks[i] * variant.counts.blocks[i];
  }
  return ns;
}

double BlockTimes::mostNs(FunctionId id) const {
  double ns = profile_.measured(id).total.ns(clock_);
  for (const CodeCosts::Payer& payer : costs_.payersOf(id)) {
    if (payer.function != id) ns += profile_.measured(payer.function).self.ns(clock_);
  }
  return ns;
}

const BlockTimes::Sites& BlockTimes::sitesOf(FunctionId id) {
  if (!sites_[id]) sites_[id] = std::make_unique<Sites>(profile_, profile_.functions[id]);
  return *sites_[id];
}

BlockTimes::Context BlockTimes::contextOf(NodeId id) {
  const auto is_inlined = [&](NodeId each) {
    const Node& node = profile_.measuredTree().nodes[each];
    return node.parent != 0 &&
           (node.kind == FrameKind::kInlined || node.kind == FrameKind::kSmallInlined);
  };
  std::vector<NodeId> unknown = {id};
  while (contexts_[unknown.back()].function == kNone && is_inlined(unknown.back())) {
    unknown.push_back(profile_.measuredTree().nodes[unknown.back()].parent);
  }
  for (; !unknown.empty(); unknown.pop_back()) {
    const Node& node = profile_.measuredTree().nodes[unknown.back()];
    Context& context = contexts_[unknown.back()];
    if (context.function != kNone) continue;
    context = {node.function, 0};
    if (!is_inlined(unknown.back())) continue;
    const Context outer = contexts_[node.parent];
    const uint32_t copy = sitesOf(outer.function).copyWithin(outer.copy, node.site, node.function);
    if (copy != kNone) context = {outer.function, copy};
  }
  return contexts_[id];
}

BlockTimes::CallTimes BlockTimes::callsOf(FunctionId id) {
  const std::vector<Node>& nodes = profile_.measuredTree().nodes;
  std::vector<NodeId> frames = frames_[id];
  std::erase_if(frames, [&](NodeId frame) { return contextOf(frame).copy != 0; });

  // The time beneath each frame and no deeper one, and then the sums of that so far.
  std::vector<double> sums(frames.size() + 1);
  std::vector<size_t> open;
  for (size_t i = 0; i < frames.size(); ++i) {
    while (!open.empty() && end_[frames[open.back()]] <= first_[frames[i]]) open.pop_back();
    sums[i + 1] = nodes[frames[i]].total.ns(clock_);
    if (!open.empty()) sums[open.back() + 1] -= sums[i + 1];
    open.push_back(i);
  }
  std::partial_sum(sums.begin(), sums.end(), sums.begin());
  const auto sum_before = [&](uint32_t place) {
    const auto place_of = [&](NodeId frame) { return first_[frame]; };
    return sums[std::ranges::lower_bound(frames, place, {}, place_of) - frames.begin()];
  };

  CallTimes calls;
  for (std::vector<NodeId> pending = frames; !pending.empty();) {
    const NodeId caller = pending.back();
    pending.pop_back();
    for (const NodeId child : nodes[caller].children) {
      const Node& node = nodes[child];
      if (node.kind == FrameKind::kOverhead) continue;
      if (contextOf(child).copy != 0) {
        pending.push_back(child);
        continue;
      }
      CallTime& call = calls[{contextOf(caller).copy, node.site, node.function}];
      call.ns += node.total.ns(clock_) - (sum_before(end_[child]) - sum_before(first_[child]));
      call.has_frame |= node.kind != FrameKind::kSmallInlined;
    }
  }
  return calls;
}

const BlockTimes::Timed& BlockTimes::timed(FunctionId id, int depth) {
  if (timed_[id]) return *timed_[id];
  Timed& result = *(timed_[id] = std::make_unique<Timed>());
  const Function& function = profile_.functions[id];
  double frameless_ns = 0;
  double entries = 0;
  for (const Variant& variant : function.variants) {
    const std::vector<double> own = costs_.blockNs(variant, clock_);
    std::vector<BlockTime>& blocks = result.blocks.emplace_back(own.size());
    for (size_t i = 0; i < own.size(); ++i) {
      blocks[i].own_ns = own[i];
      frameless_ns += own[i] * variant.counts.blocks[i];
    }
    entries += variant.entries;
  }
  if (profile_.measuredTree().empty()) return result;

  const Sites& sites = sitesOf(id);
  absl::flat_hash_set<const Sites::Site*> framed;
  for (const auto& [key, call] : callsOf(id)) {
    const auto& [copy, line, callee] = key;
    const auto makers = sites.making(copy, line, profile_.functions[callee].symbol);
    double count = 0;
    for (const Sites::Site* site : makers) count += site->count;
    for (const Sites::Site* site : makers) {
      BlockTime& block = result.blocks[site->variant][site->block];
      block.calls_ns += std::max(call.ns, 0.0) / count;
      block.shares_calls |= site->block != makers[0]->block || site->block != makers.back()->block;
      if (call.has_frame) framed.insert(site);
    }
  }

  // A callee that was inlined late and kept no frame has its time in this function's self time.
  for (const std::vector<Sites::Site>& copy : sites.byCopy()) {
    for (const Sites::Site& site : copy) {
      if (site.callee.empty() || framed.contains(&site) || depth == kMostFramelessDepth) continue;
      const FunctionId guest = guestNamed(site.callee, function.variants[site.variant]);
      const double ns = guest != kNone ? timed(guest, depth + 1).frameless_ns : 0;
      result.blocks[site.variant][site.block].calls_ns += ns;
      frameless_ns += ns * site.count;
    }
  }
  result.frameless_ns = fraction(frameless_ns, entries);
  return result;
}

// Static functions of several units can share a symbol.
FunctionId BlockTimes::guestNamed(std::string_view symbol, const Variant& caller) const {
  const auto [first, end] = guests_.equal_range(symbol);
  const auto found = std::find_if(first, end, [&](const auto& entry) {
    const std::vector<FunctionId>& own = profile_.units[caller.unit].functions;
    return std::next(first) == end || std::ranges::find(own, entry.second) != own.end();
  });
  return found != end ? found->second : kNone;
}

const std::vector<std::vector<BlockTime>>& BlockTimes::of(FunctionId id) {
  return timed(id, 0).blocks;
}

}  // namespace pathprof
