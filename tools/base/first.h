#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

namespace pathprof {

// The first `limit` items, or all if there are fewer.
template <typename Item>
std::span<const Item> firstOf(const std::vector<Item>& items, size_t limit) {
  return std::span(items).first(std::min(items.size(), limit));
}

// It would dangle.
template <typename Item>
void firstOf(std::vector<Item>&& items, size_t limit) = delete;

template <typename Item>
std::vector<Item> keepOnlyFirst(std::vector<Item> items, size_t limit) {
  if (items.size() > limit) items.erase(items.begin() + limit, items.end());
  return items;
}

}  // namespace pathprof
