#include "tools/model/code_costs.h"

#include <algorithm>
#include <numeric>

#include "proto/module.pb.h"

namespace pathprof {
namespace {

// Calls `visit(block, location, instructions)` for each piece of the graph's code.
template <typename Visit>
void forEachPiece(const proto::Graph& graph, Visit visit) {
  for (int i = 0; i < graph.blocks_size(); ++i) {
    const proto::Block& block = graph.blocks(i);
    if (block.locations().empty()) visit(i, 0, 1);
    for (int k = 0; k < block.locations_size(); ++k) visit(i, block.locations(k), block.weights(k));
  }
}

using Payer = CodeCosts::Payer;

// The frames of mode LIGHT have no calls. So any host that took time has all of its calls,
double callsInFrames(const Profile& profile, FunctionId host) {
  const Function& function = profile.functions[host];
  if (!function.all_calls.estimated()) return function.framed_calls;
  if (profile.measured(host).self.wall_ns == 0) return 0;
  return std::max<double>(function.all_calls.value, 1);
}

// and a guest has run in frames of its own as many of its instructions as its self time would pay
// for, at the whole program's pace.
double shareInFrames(const Profile& profile, FunctionId guest, double expected_ns) {
  const Function& function = profile.functions[guest];
  return std::min(1.0, function.all_calls.estimated()
                           ? fraction(profile.measured(guest).self.cpu_ns, expected_ns)
                           : fraction(function.framed_calls, function.all_calls.value));
}

// For each function: in whose frames its code ran, and what part of it in each. `owned` is how many
// instructions each ran.
std::vector<std::vector<Payer>> findHosts(const Profile& profile,
                                          const std::vector<double>& owned) {
  const double instruction_ns =
      fraction(profile.summary.cpu_ns, std::accumulate(owned.begin(), owned.end(), 0.0));
  std::vector<std::vector<Payer>> hosts(profile.functions.size());
  for (const Unit& unit : profile.units) {
    for (const proto::Body& body : unit.description->bodies()) {
      for (const proto::Slot& slot : body.slots()) {
        if (slot.kind() != proto::Slot::OWN && slot.kind() != proto::Slot::INLINED) continue;
        const FunctionId host = unit.functions[slot.function()];
        const double framed_calls = callsInFrames(profile, host);
        if (framed_calls == 0) continue;
        for (const uint32_t guest : slot.guests()) {
          hosts[unit.functions[guest]].push_back({host, framed_calls});
        }
      }
    }
  }
  for (FunctionId id = 0; id < hosts.size(); ++id) {
    std::vector<Payer>& own = hosts[id];
    std::ranges::sort(own, {}, &Payer::function);
    own.erase(std::ranges::unique(own, {}, &Payer::function).begin(), own.end());
    double host_calls = 0;
    for (const Payer& host : own) host_calls += host.share;
    const double framed = own.empty() ? 1 : shareInFrames(profile, id, owned[id] * instruction_ns);
    for (Payer& host : own) host.share *= (1 - framed) / host_calls;
    own.push_back({id, framed});
    std::erase_if(own, [](const Payer& host) { return host.share == 0; });
  }
  return hosts;
}

}  // namespace

Owner ownerOf(const Profile& profile, const Variant& variant, uint32_t location) {
  const Unit& unit = profile.units[variant.unit];
  while (location != 0) {
    const proto::Location& at = unit.description->locations(location - 1);
    if (at.inlined_at() == 0) break;
    const proto::Function& inlined = unit.description->functions(at.function());
    if (inlined.entries() != proto::Function::ENTRIES_UNKNOWN && !inlined.partial())
      return {unit.functions[at.function()], location};
    location = at.inlined_at();
  }
  return {unit.functions[variant.index], location};
}

CodeCosts::CodeCosts(const Profile& profile) : profile_(profile) {
  std::vector<double> owned(profile.functions.size());
  for (const Function& function : profile.functions) {
    for (const Variant& variant : function.variants) {
      forEachPiece(profile.graph(variant), [&](int block, uint32_t location, double weight) {
        const uint64_t count = variant.counts.blocks[block];
        if (count > 0) owned[ownerOf(profile, variant, location).function] += weight * count;
      });
    }
  }
  payers_ = findHosts(profile, owned);
  std::vector<double> hosted(profile.functions.size());
  for (FunctionId id = 0; id < payers_.size(); ++id) {
    for (const Payer& payer : payers_[id]) hosted[payer.function] += payer.share * owned[id];
  }
  for (std::vector<Payer>& payers : payers_) {
    for (Payer& payer : payers) payer.share = fraction(payer.share, hosted[payer.function]);
  }
}

void CodeCosts::forEachShare(const Variant& variant,
                             absl::FunctionRef<void(uint32_t, Payer)> visit) const {
  forEachPiece(profile_.graph(variant), [&](int block, uint32_t location, double weight) {
    const uint64_t count = variant.counts.blocks[block];
    if (count == 0) return;
    for (const Payer& payer : payers_[ownerOf(profile_, variant, location).function]) {
      visit(location, {payer.function, payer.share * weight * count});
    }
  });
}

std::vector<double> CodeCosts::blockNs(const Variant& variant, Clock clock) const {
  std::vector<double> ns(variant.counts.blocks.size());
  forEachPiece(profile_.graph(variant), [&](int block, uint32_t location, double weight) {
    for (const Payer& payer : payers_[ownerOf(profile_, variant, location).function]) {
      ns[block] += weight * payer.share * profile_.measured(payer.function).self.ns(clock);
    }
  });
  return ns;
}

}  // namespace pathprof
