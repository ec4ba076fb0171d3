// Decides which node a call leads to, in each thread's tree of calling contexts.
//
// A node for every distinct stack would make recursion an endless tree. So a call of a function
// that is already on the stack shares its node with every other such call from the same site that
// has the same set of functions above it. This, on the left, is stored as on the right, where b'
// calls a':
//
//     main > a > b > a > b > a > b > ...          main > a > b > a' > b'
//
// Every stack that a node stands for has the same functions on it. Inclusive times therefore stay
// exact, as do the counts between callers and callees.
//
// A parser or an interpreter still reaches one set of functions in many orders, and by many lines.
// So once the tree has an eighth of its cap, any new call within a recursion shares its node with
// those from the same site that have the same set above them. Each function's figures stay exact,
// but a node's stack is then only one of those that it stands for.
//
// Even so, some programs have more contexts than fit in memory. Past the cap, a new callee gets the
// one node that its function has in an overflow, beneath one of the outermost frames of its stack.
#pragma once

#include <stdint.h>

#include "runtime/abi/abi.h"
#include "runtime/abi/state.h"
#include "runtime/record/nodes.h"
#include "runtime/record/records.h"

namespace pathprof::rt {

// These return null when memory runs out.

// The site from which the thread's outermost functions are called.
abi::Site* rootOf(Thread& thread);

// The node for `call`, made from the frame `caller`. It becomes the site's latest callee.
abi::Node* calleeOf(const Call& call, abi::Record& caller, const abi::Unit& unit,
                    const abi::Body& body);

void setLatestCallee(const Call& call, abi::Node* node);

// The head of the overflow that hangs from `frame`, or from its ancestor at `depth`.
abi::Record* overflowAtDepth(abi::Record* frame, uint32_t depth);

// If the tree has no room for what `caller` newly calls: the head of the overflow that takes it.
// Otherwise null.
abi::Record* overflowFor(abi::Record& caller);

// Whether a node that has this record for its own may still grow a cache or a map.
bool hasRoomToGrow(const abi::Record& own);

// Finds the link with `key` in `owner`'s map. If there is none it adds one, which `fill` completes
// and says whether it could.
template <typename Fill>
Link* findOrLink(abi::Record& owner, uint64_t key, Fill fill) {
  return findOrAdd(owner.links, key, [&]() -> Link* {
    Link* link = allocateInTree<Link>(*owner.profile);
    return link != nullptr && fill(*link) ? link : nullptr;
  });
}

}  // namespace pathprof::rt
