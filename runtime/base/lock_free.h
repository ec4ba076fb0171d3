// The runtime's shared structures: a list and a map that only grow.
//
// Nothing is ever removed or moved, and an item is complete before one compare-and-swap publishes
// it. So any thread, any signal handler and the reader of a live file can walk them at any moment.
#pragma once

#include <stdint.h>

#include "runtime/abi/abi.h"

namespace pathprof::rt {

template <typename T>
struct Identity {
  using Type = T;
};

template <typename T>
T load(const T& place) {
  T value;
  __atomic_load(&place, &value, __ATOMIC_ACQUIRE);
  return value;
}

template <typename T>
void store(T& place, typename Identity<T>::Type value) {
  __atomic_store(&place, &value, __ATOMIC_RELEASE);
}

template <typename T>
T exchange(T& place, typename Identity<T>::Type value) {
  return __atomic_exchange_n(&place, value, __ATOMIC_ACQ_REL);
}

template <typename T>
T fetchAdd(T& place, typename Identity<T>::Type amount) {
  return __atomic_fetch_add(&place, amount, __ATOMIC_RELAXED);
}

template <typename T>
bool replace(T& place, typename Identity<T>::Type expected, typename Identity<T>::Type value) {
  return __atomic_compare_exchange(&place, &expected, &value, false, __ATOMIC_ACQ_REL,
                                   __ATOMIC_ACQUIRE);
}

// Comes after an item has been filled in, if plain stores will spread pointers to it that another
// thread may follow. `store` and `replace` would not do: a later plain store can overtake them.
inline void publish() { __atomic_thread_fence(__ATOMIC_RELEASE); }

// Moves `place` forward to `value`, and returns by how much. Callers that race share out the
// distance, and none gets a part twice.
inline uint64_t advance(uint64_t& place, uint64_t value) {
  for (uint64_t old = load(place); static_cast<int64_t>(value - old) > 0; old = load(place)) {
    if (replace(place, old, value)) return value - old;
  }
  return 0;
}

// Puts `item`, which has a member `next`, at the front of a list.
template <typename T>
void push(T*& list, T* item) {
  do {
    item->next = load(list);
  } while (!replace(list, item->next, item));
}

// From its top bit down: which child leads to `key` at each level of a trie.
inline uint64_t wayTo(uint64_t key) { return (key ^ key >> 32) * abi::kKeySpread; }

// Finds the item with `key` in a hash trie, whose items have `key` and `children[2]`. If there is
// none it adds `make()`, which may fail by returning null. Each level is chosen by the next bit of
// the key's hash, so the trie is balanced and needs no resizing.
template <typename T, typename Make>
T* findOrAdd(T*& root, uint64_t key, Make make) {
  T* made = nullptr;
  T** place = &root;
  for (uint64_t bits = wayTo(key);; bits <<= 1) {
    T* item = load(*place);
    if (item == nullptr) {
      if (made == nullptr) made = make();
      if (made == nullptr) return nullptr;
      made->key = key;
      if (replace(*place, nullptr, made)) return made;
      item = load(*place);
    }
    if (item->key == key) return item;
    place = &item->children[bits >> 63];
  }
}

template <typename T>
T* find(T*& root, uint64_t key) {
  return findOrAdd(root, key, []() -> T* { return nullptr; });
}

}  // namespace pathprof::rt
