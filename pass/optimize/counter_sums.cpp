#include "pass/optimize/counter_sums.h"

#include <optional>

namespace pathprof {

using namespace llvm;

namespace {

// A row of single, consecutive counters needs no new ones. Returns the first, if it is such a row.
std::optional<uint32_t> existingRow(const std::vector<SumMembers>& row) {
  if (row[0].size() != 1) return std::nullopt;
  for (const auto [place, members] : enumerate(row)) {
    if (members.size() != 1 || members[0] != row[0][0] + place) return std::nullopt;
  }
  return row[0][0];
}

}  // namespace

uint32_t CounterSums::rowFor(std::vector<SumMembers> row) {
  if (const std::optional<uint32_t> first = existingRow(row)) return *first;
  for (SumMembers& members : row) sort(members);
  const auto [found, added] = rows_.try_emplace(row);
  if (!added) return found->second;
  found->second = unit_.addCounters(row.size());
  for (const auto [place, members] : enumerate(row)) {
    if (members.empty()) continue;
    proto::Sum& sum = *unit_.description().add_sums();
    sum.set_counter(found->second + place);
    sum.mutable_members()->Add(members.begin(), members.end());
  }
  return found->second;
}

}  // namespace pathprof
