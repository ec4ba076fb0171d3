// Paths are counted after the optimiser has merged, threaded and removed branches. To name them in
// the source's words, each edge that is left must say which outcomes it stands for.
//
//     A -> B   a yes                        A -> T   (a yes, b yes) yes
//     A -> F   a no           becomes       A -> F   (a yes, b yes) no
//     B -> T   b yes
//     B -> F   b no
//
// The ways from A are followed node by node, each gathering its outcomes. Where two ways meet, only
// what they share is kept. If one other way had the decisions that they differ in, and nothing else
// now tells it from them, its outcomes become the operands of a new decision, as above.
//
// So an edge has only outcomes that came about whenever it was taken. And unless a decision is
// marked as partial, it came about only where an edge says so.
#include "pass/graph/outcomes.h"

#include <algorithm>
#include <list>
#include <set>

namespace pathprof {
namespace {

using Kind = DecisionTable::Kind;

bool has(const Outcomes& outcomes, const Outcome& outcome) {
  return std::ranges::find(outcomes, outcome) != outcomes.end();
}

size_t sharedPrefix(const Outcomes& a, const Outcomes& b) {
  return std::ranges::mismatch(a, b).in1 - a.begin();
}

Outcomes withdrawalsIn(Outcomes outcomes) {
  std::erase_if(outcomes, [](const Outcome& each) { return !each.withdraws; });
  return outcomes;
}

// Nothing if a withdrawal shows that the edge cannot be taken next.
std::optional<Outcomes> followedBy(Outcomes way, const Outcomes& edge) {
  for (const Outcome& outcome : edge) {
    const auto withdrawal = std::ranges::find_if(way, [&](const Outcome& each) {
      return each.withdraws && each.decision == outcome.decision;
    });
    if (withdrawal == way.end()) {
      way.push_back(outcome);
    } else if (withdrawal->arm == outcome.arm) {
      way.erase(withdrawal);
    } else {
      return std::nullopt;
    }
  }
  return way;
}

// The nodes from which an exit can be reached, each before those that it leads to. An edge that
// closes a cycle is ignored.
std::vector<uint32_t> usefulNodes(const Region& region) {
  std::vector<bool> seen(region.nodes.size());
  std::vector<bool> useful(region.nodes.size());
  std::vector<uint32_t> order;
  std::vector<std::pair<uint32_t, size_t>> stack = {{0, 0}};
  seen[0] = true;
  while (!stack.empty()) {
    const auto [node, next] = stack.back();
    const std::vector<Region::Edge>& edges = region.nodes[node].edges;
    if (next < edges.size()) {
      stack.back().second++;
      if (!seen[edges[next].to]) stack.emplace_back(edges[next].to, 0);
      seen[edges[next].to] = true;
      continue;
    }
    useful[node] = region.nodes[node].is_exit ||
                   std::ranges::any_of(edges, [&](const auto& edge) { return useful[edge.to]; });
    if (useful[node]) order.push_back(node);
    stack.pop_back();
  }
  std::ranges::reverse(order);
  return order;
}

class Collapser {
 public:
  Collapser(const Region& region, DecisionTable& table)
      : region_(region), table_(table), arrivals_(region.nodes.size()), ahead_(arrivals_.size()) {}

  std::vector<std::optional<Outcomes>> run() {
    const std::vector<uint32_t> order = usefulNodes(region_);
    for (const uint32_t node : order) ahead_[node] = true;
    arrivals_[0].push_back(ways_.emplace(ways_.end()));
    for (const uint32_t node : order) {
      if (!region_.nodes[node].is_exit) passThrough(node);
    }
    std::vector<std::optional<Outcomes>> exits(arrivals_.size());
    for (std::vector<Way>& ways : arrivals_) {
      for (; ways.size() > 1; ways.pop_back()) merge(ways.front(), ways.back());
    }
    for (const uint32_t node : order) {
      if (!arrivals_[node].empty()) exits[node] = std::move(*arrivals_[node].front());
    }
    return exits;
  }

 private:
  using Way = std::list<Outcomes>::iterator;

  // Ways with different withdrawals stay apart, as they will go on differently. Those that parted
  // last are merged first, which nests the new decisions as the source's operators are nested.
  void passThrough(uint32_t node) {
    ahead_[node] = false;
    std::vector<std::pair<Way, Way>> meetings;
    for (const Way way : std::exchange(arrivals_[node], {})) {
      for (const Region::Edge& edge : region_.nodes[node].edges) {
        std::optional<Outcomes> longer = followedBy(*way, edge.outcomes);
        if (!ahead_[edge.to] || !longer) continue;
        const auto added = ways_.insert(ways_.end(), *std::move(longer));
        const auto met = std::ranges::find(arrivals_[edge.to], withdrawalsIn(*added),
                                           [](Way each) { return withdrawalsIn(*each); });
        met == arrivals_[edge.to].end() ? arrivals_[edge.to].push_back(added)
                                        : meetings.push_back({*met, added});
      }
      ways_.erase(way);
    }
    std::ranges::stable_sort(meetings, std::greater(), [](const std::pair<Way, Way>& pair) {
      return sharedPrefix(*pair.first, *pair.second);
    });
    for (const auto& [kept, other] : meetings) merge(kept, other);
  }

  void merge(Way kept, Way other) {
    Outcomes a = std::move(*kept);
    Outcomes b = std::move(*other);
    ways_.erase(other);
    uniteArms(a, b);
    kept->clear();
    std::ranges::copy_if(a, std::back_inserter(*kept), [&](Outcome each) { return has(b, each); });
    std::set<uint32_t> blurred;
    const auto was_partial = [&](Outcome each) {
      return !has(*kept, each) && table_[each.decision].partial;
    };
    const bool is_partial =
        std::ranges::any_of(a, was_partial) || std::ranges::any_of(b, was_partial);
    for (const Outcomes* way : {&a, &b}) {
      for (const Outcome& outcome : *way) {
        if (has(*kept, outcome)) continue;
        blurred.insert(outcome.decision);
        table_.lose(outcome);
      }
    }
    if (blurred.empty()) return;

    const auto is_blurred = [&](const Outcome& each) {
      return blurred.contains(each.decision) && isChoice(each);
    };
    const auto has_blurred = [&](const Outcomes& way) {
      return std::ranges::any_of(way, is_blurred);
    };
    if (std::ranges::count_if(ways_, has_blurred) != 1) return;
    Outcomes& sibling = *std::ranges::find_if(ways_, has_blurred);
    const size_t place = std::ranges::find_if(sibling, is_blurred) - sibling.begin();
    Outcomes operands;
    std::ranges::copy_if(sibling, std::back_inserter(operands), is_blurred);
    if (!differ(a, operands) || !differ(b, operands)) return;
    std::erase_if(sibling, is_blurred);
    if (differ(sibling, *kept)) return;
    uint32_t size = 1;
    for (const Outcome& operand : operands) size += table_[operand.decision].size;
    const uint32_t all = table_.add({Kind::kAllOf, std::move(operands), size, is_partial});
    sibling.insert(sibling.begin() + place, {all, Outcome::kYes});
    kept->insert(kept->begin() + std::min(sharedPrefix(a, b), kept->size()), {all, Outcome::kNo});
  }

  // Two arms of a switch that meet are still told from its others.
  void uniteArms(Outcomes& a, Outcomes& b) {
    for (Outcome& one : a) {
      const auto other = std::ranges::find(b, one.decision, &Outcome::decision);
      if (table_[one.decision].kind != Kind::kManyWay || other == b.end()) continue;
      one.arm = other->arm = table_.either(one.arm, other->arm);
    }
  }

  bool isChoice(const Outcome& outcome) {
    return !outcome.withdraws && table_[outcome.decision].kind != Kind::kLoop;
  }

  // Whether some decision went one way in `a` and another in `b`.
  bool differ(const Outcomes& a, const Outcomes& b) {
    return std::ranges::any_of(a, [&](const Outcome& one) {
      const auto other = std::ranges::find(b, one.decision, &Outcome::decision);
      return isChoice(one) && other != b.end() && isChoice(*other) && other->arm != one.arm;
    });
  }

  const Region& region_;
  DecisionTable& table_;
  std::list<Outcomes> ways_;                // Each from node 0 to a node that is not yet passed.
  std::vector<std::vector<Way>> arrivals_;  // By that node.
  std::vector<bool> ahead_;
};

}  // namespace

uint32_t DecisionTable::add(Entry entry) {
  entries_.push_back(std::move(entry));
  return entries_.size() - 1;
}

void DecisionTable::lose(const Outcome& outcome) {
  Entry& entry = entries_[outcome.decision];
  entry.partial |= entry.kind != Kind::kLoop || outcome.arm == Outcome::kNo;
  entry.misleading |= outcome.withdraws;
}

uint32_t DecisionTable::either(uint32_t a, uint32_t b) {
  if (a == b) return a;
  unions_.emplace_back(a, b);
  return kFirstUnion + unions_.size() - 1;
}

std::vector<uint32_t> DecisionTable::sourceArms(uint32_t arm) const {
  std::set<uint32_t> seen;
  for (std::vector<uint32_t> pending = {arm}; !pending.empty();) {
    const uint32_t next = pending.back();
    pending.pop_back();
    if (!seen.insert(next).second || next < kFirstUnion) continue;
    const auto [a, b] = unions_[next - kFirstUnion];
    pending.insert(pending.end(), {a, b});
  }
  return {seen.begin(), seen.lower_bound(kFirstUnion)};
}

std::vector<std::optional<Outcomes>> collapse(const Region& region, DecisionTable& table) {
  return Collapser(region, table).run();
}

}  // namespace pathprof
